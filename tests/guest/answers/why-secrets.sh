# SPDX-License-Identifier: GPL-2.0
# description: without --args, why neither prints nor records a disk's key, and keeps the names
# needs: slow fast debian-modules
# programs: dmsetup python3
# timeout: 600

. "$ROOT/tests/guest/answers/lib-recording.sh"
load
modprobe -a dm-crypt brd xts
key=5ec2e7c0ffee00112233445566778899aabbccddeeff0123456789abcdef4242
echo "0 8 crypt aes-xts-plain64 $key 0 /dev/no-such-disk 0" >bad
echo "0 8 crypt aes-xts-plain64 $key 0 /dev/ram0 0" >good
dm=(dmsetup --noudevsync)

# assert_no_key RECORDING: not even 8 bytes of it, as text or in binary, there or in the answer.
assert_no_key() {
	inflate "$1" | cat - live err >all
	assert grep -aq dm_table_add_target all
	for at in 0 16 32 48; do
		part=${key:at:16}
		assert_not env LC_ALL=C grep -aqP "$part|${part//??/\\x&}" all
	done
}

assert_status 1 kretstack why --all --record bad.ks -o live -- "${dm[@]}" create secret <bad 2>err
assert_grep 'dm_table_add_target.*type="crypt", .*params=<102 bytes withheld>' live
assert_grep 'path="/dev/no-such-disk"' live
assert_eq "$(kretstack report bad.ks --view why --all)" "$(<live)"
kretstack report bad.ks --view tree -f json >trees
assert_grep '"name":"params","value":null,"withheld":true,"length":102' trees
assert_grep '"name":"fmt","value":"[^"]*device-mapper: ' trees
assert_no_key bad.ks

# The key goes in by a call that succeeds, and the failure comes later.
assert_status 1 kretstack why --record good.ks -o live -- \
	sh -c "${dm[*]} create secret <good && ${dm[*]} remove secret && rmdir absent" 2>err
assert_grep '^rmdir\(2\) failed with ENOENT' live
assert_no_key good.ks

# A string that the command prints is no secret, though that is known only afterwards.
assert_status 1 kretstack why -v --record told.ks -o live -- \
	sh -c "${dm[*]} create secret <bad || { sed '' bad >&2; exit 1; }" 2>err
assert_grep "params=\"aes-xts-plain64 $key " live
assert_eq "$(kretstack report told.ks --view why -v)" "$(<live)"

assert_status 1 kretstack why --args -o live -- "${dm[@]}" create secret <bad 2>err
assert_grep "params=\"aes-xts-plain64 $key " live
modprobe -r dm-crypt brd
