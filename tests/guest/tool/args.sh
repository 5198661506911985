# SPDX-License-Identifier: GPL-2.0
# description: --args shows names, types and strings, and a system call's own arguments

load
load_fixture ksfix
tool 0 trace ksfix_args --args -- sh -c "echo args value=9 >$FIX/run"
assert_calls 'ksfix_args(number=-1, size=2, name="three", flag=true, colour=KSFIX_BLUE, pointer=NULL, seventh=-7, eighth=8) = 9'

tool 0 trace ksfix_string --args -n 2 -- sh -c "echo bad_strings >$FIX/run"
assert_calls 'ksfix_string(kernel=NULL, user=NULL, value=1, overwrite=false) = 1' \
	'ksfix_string(kernel=<fault>, user=<fault>, value=2, overwrite=false) = 2'

tool 0 trace "${SYS}_openat" --args -- "$WORKLOADS/opens" 1 /no/such/path
assert_calls "${SYS}_openat"'(dfd=-100, filename="/no/such/path", flags=0, mode=0) = -2 ENOENT'
