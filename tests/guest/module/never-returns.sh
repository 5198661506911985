# SPDX-License-Identifier: GPL-2.0
# description: a function that ends its task can be probed, and one that abandons its frame cannot

load probes=do_exit,do_group_exit,make_task_dead,kthread_exit,panic
for function in bpf_throw cpu_bringup_and_idle psci_suspend_finisher; do
	if grep -qw "[tT] $function" /proc/kallsyms; then
		refused EPERM "add $function" 'unsafe to probe'
	fi
done
/bin/true
assert_ge "$(stat_of do_exit unreturned)" 1
