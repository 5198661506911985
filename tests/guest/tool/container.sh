# SPDX-License-Identifier: GPL-2.0
# description: pids and cgroups are those of the container that the tool runs in

load
load_fixture ksfix
mkdir -p /sys/fs/cgroup/test/box/inner
trap 'rmdir /sys/fs/cgroup/test/box{/inner,}' EXIT
cat >inside <<END
umount /sys/fs/cgroup && mount -t cgroup2 none /sys/fs/cgroup
kretstack trace ksfix_leaf --cgroup /inner -- sh -c 'echo \$\$ >pid
	echo leaf value=1 >$FIX/run
	echo 0 >/sys/fs/cgroup/inner/cgroup.procs
	echo leaf value=2 >$FIX/run'
END
(
	echo 0 >/sys/fs/cgroup/test/box/cgroup.procs
	exec unshare --pid --fork --mount-proc --cgroup sh inside >out 2>err
)
assert_calls 'ksfix_leaf = 2'
assert_le "$(<pid)" 10
assert_grep "^sh-$(<pid) " out
