# SPDX-License-Identifier: GPL-2.0
# description: a recording that is cut, damaged or followed by more gives its calls and a warning

. "$ROOT/tests/host/lib-recordings.sh"
kretstack report "$V1" >whole

# starts_whole FILE WARNING
starts_whole() {
	kretstack report "$1" >part 2>err
	assert_grep "warning: $1 $2" err
	assert cmp -n "$(stat -c %s part)" part whole
	assert_grep ' = ' part
}

head -c $(($(stat -c %s "$V1") * 3 / 4)) "$V1" >cut.ks
starts_whole cut.ks 'was cut short'
assert_not cmp -s part whole
cat "$V1" "$V1" >twice.ks
starts_whole twice.ks 'goes on after the end'

# A crash can leave zeroes where the file's last blocks should be.
synthesize host function caller 2 >good.ks
kretstack report good.ks >whole
{ head -c -30 good.ks && head -c 4096 /dev/zero; } >zeroes.ks
starts_whole zeroes.ks 'is damaged in the block at byte [0-9]+: read the [12]000 calls'

# These blocks do not say where they belong, but the counters show that calls are missing.
RECORDED=3000 synthesize host function caller 2 >gap.ks
starts_whole gap.ks 'lacks 1000 of the calls that were recorded'
RECORDED=2000 synthesize host function caller 2 | kretstack report - >part 2>err
assert_no_grep warning err
