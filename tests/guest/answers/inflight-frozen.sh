# SPDX-License-Identifier: GPL-2.0
# description: inflight with no options finds a writer to a frozen filesystem
# needs: slow debian-modules
# programs: mkfs.ext4

modprobe -a loop ext4
truncate -s 8M image
mkfs.ext4 -q image
mkdir frozen
mount -o loop image frozen
fsfreeze -f frozen
sleep 99 &
mkdir frozen/new &
wait_until grep -q '^State:.D' "/proc/$!/status"
kretstack inflight >out || true
fsfreeze -u frozen
wait $!
umount frozen

figure "$(<out)"
assert_grep "^mkdir-$! \[[0-9]+\] blocked for [0-9.]+ m?s$" out
assert_grep "^  mkdir-$! waits for the file system on \"$TMP/frozen\" \(loop[0-9]+\), which is frozen" out
assert_grep '^ => mnt_want_write\+' out
assert_no_grep '^sleep' out
