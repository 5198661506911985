# SPDX-License-Identifier: GPL-2.0
# description: why prints one stack, with a value at each probed frame

load
load_fixture kswhy
kretstack why -v kswhy_entry -i 'kswhy_*' -- "${SCENARIOS[@]}" plain plain >out

assert_eq "$(sed -E '/^  /d; s/\+0x[^ ]*//; s/-[0-9]+ \[[0-9]+\]//; s/0xffff[0-9a-f]+/P/' out | head -n 7)" "\
kswhy_entry failed with EIO, which began in kswhy_step [kswhy]
2 calls, one by sh: kswhy_entry(scenario=P)
 => kswhy_step [kswhy] (error=5) = -5 EIO
 => unprobed_inner [kswhy]
 => unprobed_outer [kswhy]
 => kswhy_plain [kswhy] = -5 EIO
 => kswhy_entry [kswhy] = -5 EIO"
assert_grep '^ => vfs_write\+' out
assert_no_grep '^note' out

# Only the line of the origin's start is known, and that is not where it failed.
kretstack why kswhy_entry -i 'kswhy_*' -l --module-file "$FIXTURES/kswhy.ko" -- \
	"${SCENARIOS[@]}" plain >out
assert_grep '^ => kswhy_step \[kswhy\] \(error=5\) = -5 EIO' out
assert_grep '^ => kswhy_plain.* at .*kswhy.c:[0-9]+ = -5 EIO' out
