# SPDX-License-Identifier: GPL-2.0
# description: each failure in cases/ has the system call, errno, origin and message that it states
# needs: slow own-boot
# kernels: 6.1 6.12 newest arm64
# programs: strace mkfs.ext4 keyctl nft dmsetup
# timeout: 1200

. "$ROOT/tests/guest/why/lib-confirm.sh"

read_cases '*'
prepare_to_confirm
for name in "${CASES[@]}"; do
	if observe_case "$name"; then
		doubt_case "$name"
	else
		echo "cannot be run: $(cat "$name.setup" 2>/dev/null)"
	fi | sed "s/^/$name: /"
done >doubts
assert_eq "$(<doubts)" '' 'what went otherwise'

# Each case began by moving the kernel's log there.
. "$ROOT/tests/vm/warnings.sh"
assert_no_grep "$KERNEL_WARNING" log
figure "${#CASES[@]} cases"
