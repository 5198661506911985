# SPDX-License-Identifier: GPL-2.0
# description: cgroup= keeps the tasks in or below it, as the writer's namespace names it
# programs: unshare

inside() (
	echo 0 >"$top/$1/cgroup.procs"
	"${@:2}"
)

check() {
	inside a fix leaf value=1
	inside a/below fix leaf value=2
	inside b fix leaf value=3
	fix leaf value=4
	assert_results 'ksfix_leaf = 1' 'ksfix_leaf = 2'
	control 'del ksfix_leaf' clear
}

top=/sys/fs/cgroup/filter
mkdir -p "$top"/{a/below,b}
trap 'rmdir "$top"/{a/below,a,b,}' EXIT
start
for path in /filter/a "$top/a" "$top/a/"; do
	control "add ksfix_leaf cgroup=$path"
	check
done
inside . unshare --cgroup sh -c "echo add ksfix_leaf cgroup=/a >$KS/control"
check
inside a unshare --cgroup sh -c "echo add ksfix_leaf cgroup=/ >$KS/control"
check
refused ENOENT 'add ksfix_leaf cgroup=/filter/none' cgroup
