# SPDX-License-Identifier: GPL-2.0
# description: a kernel address that a process puts in an io_uring request or a struct is not followed
# needs: CONFIG_IO_URING CONFIG_BPF_SYSCALL
# shellcheck disable=SC2016

banner=$(grep -m1 -w linux_banner /proc/kallsyms)
banner=${banner%% *}

# No public header declares setxattr_copy().
load comm=pointers
control 'add getname args=str ret=ptr' \
	'add setxattr_copy args=str,void fetch=a=$arg1:ptr,s=+0($arg1):str,r=$retval,c=$comm ret=int'
pointers ring "$banner"
assert_no_grep Linux "$KS/trace"
assert_lines 1 'getname\(<fault>\) = [^ ]+ EFAULT' "$KS/trace"
assert_lines 1 "setxattr_copy\(<fault>, _, a=0x$banner, s=<fault>, r=-14, c=\"pointers\"\)" "$KS/trace"

# This one fails before it uses the path, which is its first or its second parameter.
control 'del *' 'add bpf_obj_get_user args=str,str fetch=a=+0($arg1):u8,b=+0($arg2):u8 ret=int'
pointers attr "$banner"
assert_lines 1 'bpf_obj_get_user\(.*, a=<fault>, b=<fault>\) = -22 ' "$KS/trace"
assert_no_grep Linux "$KS/trace"

# A condition tells nothing of the memory either. Nor do totals, or the nodes of a tree.
control 'del *' "add bpf_obj_get_user where=\"\$arg1:str ~ 'Linux*' || \$arg2:str ~ 'Linux*'\""
pointers attr "$banner"
assert_stats bpf_obj_get_user calls=1 recorded=0

control 'del *' 'set mode=count' 'add setxattr_copy fetch=s=+0($arg1):str'
pointers ring "$banner"
assert_stats setxattr_copy recorded=1
assert_no_grep Linux "$KS/counts"

kretstack tree --args -i getname -i setxattr_copy "${SYS}_io_uring_enter" -- \
	pointers ring "$banner" >out
assert_grep 'setxattr_copy\(name=<fault>, ctx=0x' out
assert_no_grep Linux out
