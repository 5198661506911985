# SPDX-License-Identifier: GPL-2.0
# description: pid= keeps processes, with all their threads and without their children

start
control "add ksfix_leaf pid=1,$$"
fix leaf value=1
(fix leaf value=2)
fix leaf value=3 in=worker
fix leaf value=4 in=hardirq
assert_results 'ksfix_leaf = 1' 'ksfix_leaf = 4'
assert_stats ksfix_leaf calls=4 filtered=2

(
	control "add pipe_read pid=$BASHPID"
	exec sleepers 5
)
assert_stats pipe_read recorded=5
refused ESRCH 'add ksfix_inner pid=4000000' 4000000
