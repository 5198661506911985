# SPDX-License-Identifier: GPL-2.0
# description: why finds the origin of every failure in cases/, from the command alone
# needs: slow own-boot
# kernels: 6.1 6.12
# arch: x86_64
# programs: mkfs.ext4 keyctl nft dmsetup
# timeout: 7200

. "$ROOT/tests/guest/why/lib-score.sh"

load
read_cases '*'
score_cases >scores
assert_all_right scores
figure "$(tail -n 1 scores)"
