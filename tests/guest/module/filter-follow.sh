# SPDX-License-Identifier: GPL-2.0
# description: follow=1 adds the children forked later, and theirs, and no others

start
mkfifo go
(
	read -r _ <go
	fix leaf value=1
) &
control "add ksfix_leaf pid=$$ follow=1"
echo >go
wait

(fix leaf value=2)
(
	(fix leaf value=3)
	sh -c "echo leaf value=4 >$FIX/run"
)
fix leaf value=5 in=worker
assert_results 'ksfix_leaf = '{2,3,4}
