# SPDX-License-Identifier: GPL-2.0
# description: a user string that is not present at entry is copied at return, unless after an exec

prefix=$SYS
printf -v slashes '/%.0s' {1..255}

load comm=pointers
control "add ${prefix}_renameat2 args=int,ustr,int,str,u32"
pointers untouched
assert_results "${prefix}_renameat2(-100, \"/no/such/a\", -100, \"$slashes\"..., 1) = -2 ENOENT"

control clear "add ${prefix}_execve args=ustr"
printf -v filler %9000s ''
FILLER=$filler pointers exec
assert_results "${prefix}_execve(<fault>) = 0"
