# SPDX-License-Identifier: GPL-2.0
# description: a process that takes the number of a dead one is not mistaken for it
# needs: CONFIG_CHECKPOINT_RESTORE

has_number() {
	echo $(($1 - 1)) >/proc/sys/kernel/ns_last_pid
	([[ $BASHPID == "$1" ]] && fix leaf value=2)
}

start
for follow in 0 1; do
	(
		control clear "add ksfix_leaf pid=$BASHPID follow=$follow"
		fix leaf value=1
	) &
	wait $!
	wait_until has_number $!
	assert_results 'ksfix_leaf = 1'
	control 'del ksfix_leaf'
done
