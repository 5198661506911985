# SPDX-License-Identifier: GPL-2.0
# description: a user page that is not present at entry is read and tested at return
# shellcheck disable=SC2016

load comm=pointers
control "add ${SYS}_renameat2 fetch=a=\$arg2:str,n=\$arg5:u32,c=+1(\$arg2):u8,r=\$retval where=\"\$arg2:str ~ '/no/*'\"" \
	"add do_renameat2 where=\"\$arg5:u32 == 2\"" "add ${SYS}_execve where=\"\$arg1:str != ''\""
pointers untouched
assert_trace "${SYS}_renameat2"'(a="/no/such/a", n=1, c=110, r=-2) = -2 ENOENT'

# What the address holds after an exec says nothing of the call.
control clear
printf -v filler %9000s ''
FILLER=$filler pointers exec
assert_trace
assert_stats "${SYS}_execve" recorded=0 unreturned=0
