# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Process 1 of a guest once its root is ready: run the job, report its status, power off.

# port NAME: print the device of that virtio port, which appears a little after its driver.
port() {
	local file

	while :; do
		for file in /sys/class/virtio-ports/*/name; do
			[[ -e $file && $(<"$file") == "$1" ]] || continue
			file=${file%/name}
			echo "/dev/${file##*/}"
			return
		done
		/run/busybox sleep 0.05
	done
}

# A port opens only once, so the job gets pipes, which /dev/stdout and its like can reopen.
run_job() {
	local out err

	exec 3> >(exec /run/busybox cat >"$(port stdout)")
	out=$!
	exec 4> >(exec /run/busybox cat >"$(port stderr)" 3>&-)
	err=$!
	/run/busybox setsid bash /run/job/command </dev/null >&3 2>&4 3>&- 4>&-
	echo $? >/run/job/status
	exec 3>&- 4>&-
	kill_leftovers "$out" "$err"
	/run/busybox timeout 10 /run/busybox sh -c \
		"while [ -e /proc/$out/fd/1 ] || [ -e /proc/$err/fd/1 ]; do sleep 0.02; done"
}

# kill_leftovers PID...: end every process but those, since they may hold the pipes open.
kill_leftovers() {
	local pid

	for pid in /proc/[0-9]*; do
		pid=${pid#/proc/}
		[[ " 1 $* " == *" $pid "* ]] || kill -KILL "$pid" 2>/dev/null
	done
}

[[ $$ == 1 ]] || exit 1
# An unpacked root has no library cache, so each program would begin with failed opens.
[[ -e /etc/ld.so.cache ]] || /sbin/ldconfig -X
run_job
/run/busybox poweroff -nf
