# SPDX-License-Identifier: GPL-2.0
# description: why meets its targets on the commands in endings/, and is never confidently wrong
# needs: slow own-boot
# kernels: 6.1 6.12 arm64
# programs: python3 runc bwrap bindfs apparmor_parser inotifywait curl getcap nft mkfs.ext4 git perl dmsetup
# timeout: 7200

WHY=$ROOT/tests/guest/why

mkdir saved
"$WHY/collect" -1 -c "$WHY/endings" saved >progress
"$WHY/score-endings" saved >scores || fail "$(grep 'set-up' progress; grep -v '^right ' scores)"
figure "$(tail -n 1 scores)"
