# SPDX-License-Identifier: GPL-2.0
# description: only a program that entered the kernel is shown as the caller

load
load_fixture ksfix
tool 0 trace ksfix_leaf --user-stack -f json -- sh -c "echo chain >$FIX/run"
assert_jq 'map(select(.stack)) | length == 1 and any(.[0].stack[]; .user)' out

start trace ksfix_leaf --user-stack -f json
for context in worker softirq hardirq; do
	scenario chain in="$context"
done
stop
assert_jq 'map(select(.stack)) | length == 3 and all(.incomplete | not) and all(.[].stack[]; .user | not)' out

# One program at one address, so that the old registers would also fit the new memory.
tool 0 trace "${SYS}_execve" begin_new_exec setup_arg_pages bprm_execve alloc_bprm --user-stack \
	--comm 'app*' -f json -- app-fixed exec="$WORKLOADS/app-fixed"
assert_eq "$(paths | tail -n 5 | paste -sd,)" 'main replace,incomplete,incomplete,incomplete,incomplete'

tool 0 count "${SYS}_clock_gettime" handle_mm_fault kernel_clone --user-stack -f folded -- \
	app clock touch thread
# arm64's vDSO has no unwinding table.
callers='_start;.*;main;read_clock'
is_x86 || callers='<incomplete>'
assert_grep "^$callers;[_a-z]*clock_gettime;.*sys_clock_gettime;ok 1\$" out
assert_grep '^_start;.*;main;touch_page;.*;handle_mm_fault;ok 1$' out
assert_grep '^_start;.*;main;in_thread;.*;kernel_clone;ok 1$' out
