# SPDX-License-Identifier: GPL-2.0
# description: the tool's budget follows the limit of its cgroup, so that it is not killed
# needs: slow fast own-boot CONFIG_MEMCG
# timeout: 400
# shellcheck disable=SC2016

# Without a budget, the totals of so many names take twice the limit.
load
echo +memory >/sys/fs/cgroup/cgroup.subtree_control
echo 64M >/sys/fs/cgroup/test/memory.max
tool 0 count do_sys_openat2 --errno ENOENT --by filename --user-stack -f folded -- bash -c '
	exec 2>/dev/null
	printf -v name %0200d 0
	for ((i = 0; i < 40000; i++)); do : <"$name$i"; done
	exit 0'
said 'dropped: the tool had used up its budget of memory'
assert_grep '^oom_kill 0$' /sys/fs/cgroup/test/memory.events
assert_grep ';ENOENT 1$' out
