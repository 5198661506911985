# SPDX-License-Identifier: GPL-2.0
# description: a kernel address that a process passes to a system call is not followed

banner=$(grep -m1 -w linux_banner /proc/kallsyms)
load comm=pointers
control 'add do_sys_openat2 args=int,str' 'add getname args=str ret=ptr'
pointers at "${banner%% *}"
assert_no_grep Linux "$KS/trace"
assert_lines 2 '<fault>\) = [^ ]+ EFAULT' "$KS/trace"

control clear 'add path_mount args=str,void,str,void,str comm=mount'
mkdir point
mount -t tmpfs -o size=1m origin point
umount point
assert_grep 'path_mount\("origin", .*"tmpfs", .*"size=1m"\) = 0' "$KS/trace"
