# SPDX-License-Identifier: GPL-2.0
# description: tasks that died inside a call are not in flight

load
kretstack inflight "${SYS}_exit_group" -- sh -c '/bin/true; /bin/true; exit' >out 2>err
assert_eq "$(<out)" ''
assert_grep '^kretstack: 0 calls in flight$' err
assert_grep ' 3 unreturned' err
assert_grep 'began before tracing are not seen' err
