# SPDX-License-Identifier: GPL-2.0
# description: on a system call's wrapper, args= are the system call's own

wrapper=${SYS}_openat

load comm=opens
control "add $wrapper args=int,ustr,u32" 'add do_sys_openat2 args=int,ustr'
opens 1 /no/such/path
assert_results 'do_sys_openat2(-100, "/no/such/path") = -2 ENOENT' \
	"$wrapper(-100, \"/no/such/path\", 0) = -2 ENOENT"
