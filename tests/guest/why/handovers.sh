# SPDX-License-Identifier: GPL-2.0
# description: why finds the origin or the holder in the commands of handovers/, and never names a wrong one
# needs: slow own-boot smp
# kernels: 6.1 6.12 arm64
# programs: python3 bindfs curl nft mkfs.ext4 mkfs.xfs dmsetup mdadm ping socat
# timeout: 7200

WHY=$ROOT/tests/guest/why

mkdir saved
"$WHY/collect" -1 -c "$WHY/handovers" saved >progress
"$WHY/score-endings" -c "$WHY/handovers" saved >scores || fail "$(grep 'set-up' progress; grep -v '^right ' scores)"
figure "$(tail -n 1 scores)"
