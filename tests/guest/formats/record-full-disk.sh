# SPDX-License-Identifier: GPL-2.0
# description: a full disk ends record with the reason, and what fitted can be read

load_both
mkdir disk
mount -t tmpfs -o size=8k none disk
trap 'umount disk' EXIT
assert_status 125 kretstack record ksfix_leaf -o disk/calls.ks -- \
	"${DRIVE[@]}" 'series value=1 count=3000' 2>err
assert_grep 'cannot write disk/calls.ks: No space left on device' err

kretstack report disk/calls.ks -f json >calls 2>err
assert_grep 'was cut short' err
assert_jq 'last.type == "incomplete" and
	(.[:-1] | length > 300 and map(.value) == [range(1; length + 1)])' calls
