# SPDX-License-Identifier: GPL-2.0
# description: why meets its targets on the failures in cases/, and says nothing false
# needs: slow own-boot
# kernels: 6.1 6.12 newest arm64
# programs: mkfs.ext4 keyctl nft dmsetup python3 addr2line
# timeout: 10800

WHY=$ROOT/tests/guest/why

# This also stops the test at once if the kernel's reference has not been fetched.
"$WHY/score" -l "$KERNEL" >places || fail "labels that cannot be placed: $(grep ERROR places)"

mkdir saved
"$WHY/collect" saved >progress
"$WHY/score" saved >scores || fail "$(grep 'set-up' progress; grep -v '^right ' scores)"
figure "$(tail -n 1 scores)"
