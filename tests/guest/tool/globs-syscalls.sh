# SPDX-License-Identifier: GPL-2.0
# description: a glob finds the system calls that have no arguments, whose wrappers have second names

load
tool 0 list "${SYS}_getp*"
assert_eq "$(cut -d ' ' -f 1 out)" \
	"$(sed -nE "s/.* [TW] (${SYS}_getp.*)/\1/p" /proc/kallsyms | LC_ALL=C sort)"
tool 0 trace '*_sys_getppid' -- bash -c :
assert_match "$(calls | sort -u)" "^${SYS}_getppid = [0-9]+$"
