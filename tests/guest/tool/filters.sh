# SPDX-License-Identifier: GPL-2.0
# description: --pid, --follow, --comm, --cgroup and --min-time each keep their own calls

load
load_fixture ksfix
mkdir "/sys/fs/cgroup/test/a b"
trap 'rmdir "/sys/fs/cgroup/test/a b"' EXIT
filtered() {
	start trace ksfix_leaf ksfix_sleep "$@"
	scenario leaf value=1
	(printf 'a very long task name' >/proc/self/comm && scenario leaf value=2)
	(echo 0 >"/sys/fs/cgroup/test/a b/cgroup.procs" && scenario leaf value=3)
	stop
}
filtered --pid 1,$$
assert_calls 'ksfix_leaf = 1'
filtered --pid $$ --follow
assert_calls 'ksfix_leaf = '{1,2,3}
filtered --comm 'a very long task name'
assert_calls 'ksfix_leaf = 2'
filtered --cgroup '/sys/fs/cgroup/test/a b'
assert_calls 'ksfix_leaf = 3'

tool 0 trace ksfix_sleep --min-time 20ms -- sh -c "echo sleep us=20000 >$FIX/run"
said '1 recorded, 0 filtered'
tool 0 trace ksfix_sleep --min-time 1h -- sh -c "echo sleep us=20000 >$FIX/run"
said '0 recorded, 1 filtered'
tool 1 trace ksfix_leaf --pid 4000000
said 4000000
