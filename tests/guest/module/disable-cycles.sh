# SPDX-License-Identifier: GPL-2.0
# description: disable unregisters, enable registers afresh, and counters carry on

start probes=ksfix_leaf maxactive=8
for i in {1..25}; do
	control 'disable ksfix_leaf'
	assert_kprobes 0
	fix leaf value=-1
	control 'enable ksfix_leaf'
	assert_kprobes 1
	fix leaf "value=$i"
done
control 'enable ksfix_leaf' 'disable ksfix_leaf' 'disable ksfix_leaf'
assert_stats ksfix_leaf state=disabled calls=25 recorded=25
assert_results 'ksfix_leaf = '{1..25}
