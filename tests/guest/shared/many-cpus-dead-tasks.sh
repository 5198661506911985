# SPDX-License-Identifier: GPL-2.0
# description: the instances of dead tasks are used again, though another CPU has freed the tasks
# cpus: 16
# kernel-args: maxcpus=2 rcu_nocbs=all rcutree.enable_rcu_lazy=0

# These threads free all tasks.
for thread in $(pgrep '^rcuo'); do
	taskset -p -c 1 "$thread" >/dev/null
done
taskset -p -c 0 $$ >/dev/null

misses_no_exit() {
	for _ in {1..20}; do
		sleepers 20
		# A grace period, after which their instances are free.
		control stop start
	done
	assert_stats do_exit unreturned=420 missed_pool=0
}

load probes=do_exit comm=sleepers maxactive=64
misses_no_exit

# A name that comes late has a kretprobe of its own.
control 'del do_exit' 'add absent:function_'{1..16} 'add do_exit'
misses_no_exit
