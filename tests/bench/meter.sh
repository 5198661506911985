# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Runs a tracer's process in a cgroup of its own, and reads what it uses.

METER=/sys/fs/cgroup/tracer
READER=''

now_us() { printf -v "$1" %s "${EPOCHREALTIME/./}"; }

# busy_us VARIABLE: the clock, less the time in which the one CPU was idle. While a guest that
# counts instructions waits for the host's files, its clock skips ahead by any amount.
busy_us() {
	local up idle

	read -r up idle </proc/uptime
	printf -v "$1" %d $(((10#${up/./} - 10#${idle/./}) * 10000))
}

# reader_us VARIABLE: the CPU time of all that has run in the cgroup.
reader_us() { read -r _ "$1" <"$METER/cpu.stat"; }

# spawn COMMAND...: start the reader, with its output in the files out and err.
spawn() {
	: >out 2>err
	(
		echo 0 >"$METER/cgroup.procs"
		exec env --default-signal time -q -f %M -o rss "$@"
	) >>out 2>>err &
	READER=$!
}

# await_that COMMAND...: retry every POLL seconds, for as long as the reader lives. The limit
# is long, as a guest that counts instructions skips ahead while it waits for the host's files.
await_that() {
	local deadline=$((SECONDS + 300))

	until "$@"; do
		((SECONDS < deadline)) || fail "timed out waiting for: $*"
		[[ -e /proc/$READER ]] || fail "the tracer ended early: $(<err)"
		nap "${POLL:-0.05}"
	done
}

says() { [[ $(<"$1") == *"$2"* ]]; }

# await FILE TEXT
await() { await_that says "$@"; }

is_idle() {
	local before after

	reader_us before
	nap 0.6
	reader_us after
	((after - before < 3000))
}

# Wait until the reader has dealt with every call so far.
settle() { [[ -z $READER ]] || await_that is_idle; }

# Interrupt the reader, as a user would, and wait for its end.
interrupt() {
	[[ -n $READER ]] || return 0
	# shellcheck disable=SC2046
	kill -INT $(<"$METER/cgroup.procs")
	wait "$READER" || (($? == 130)) || fail "the tracer failed: $(<err)"
	READER=''
}

# What the kernel holds: all that is neither free, nor files, nor the memory of processes.
# Free pages come from one file: those that move to a CPU's list between two would count twice.
kernel_kb() {
	echo 1 >/proc/sys/vm/stat_refresh
	awk '$1 == "MemTotal:" { kb += $2 }
	     $1 ~ /^(Buffers|Cached|AnonPages):$/ { kb -= $2 }
	     /^ *(pages free|count:) / { kb -= 4 * $NF }
	     END { print kb }' /proc/meminfo /proc/zoneinfo
}
