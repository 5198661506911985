# SPDX-License-Identifier: GPL-2.0
# description: stacks equal those of a tracefs kprobe, offsets included

callers() { awk -v name="$1" '$2 ~ "^" name "([+]|$)" { on = 1; next } on && $1 == "=>" { print $2 }
	on && $1 != "=>" { exit }' "$2"; }

# compare FUNCTION COMMAND...: each tracer sees a run of its own.
compare() {
	echo "p:witness $1" >"$TRACEFS/kprobe_events"
	echo 'stacktrace if comm == "witnessed"' >"$TRACEFS/events/kprobes/witness/trigger"
	: >"$TRACEFS/trace"
	named witnessed "${@:2}"
	callers "$1" "$TRACEFS/trace" >expected
	echo '!stacktrace' >"$TRACEFS/events/kprobes/witness/trigger"
	: >"$TRACEFS/kprobe_events"
	assert test -s expected

	control "add $1 comm=witnessed"
	named witnessed "${@:2}"
	named witnessed "${@:2}"
	control "del $1"
	callers "$1" "$KS/trace" >actual
	# By frame pointers, the kernel skips the caller of a function that has no frame yet.
	if [[ $KERNEL == fp ]] || ! is_x86; then sed -i 1d actual; fi
	assert_eq "$(<actual)" "$(<expected)" "the callers of $1"
	read_records
	assert_eq "${stacks[-1]}" "${stacks[0]}" "the stack of a second call"
	control clear
}

open_nothing() { ! read -r _ 2>/dev/null </proc/nothing; }
send_to_self() { echo >/dev/udp/127.0.0.1/9; }

start
mixed 1
echo 1 >"$TRACEFS/options/sym-offset"
trap 'echo 0 >"$TRACEFS/options/sym-offset"' EXIT
compare ksfix_leaf fix chain
# ftrace prints no more than a page of one stack.
compare ksfix_leaf fix depth frames=90
compare ksfix_leaf fix chain in=softirq
compare proc_root_lookup open_nothing
compare udp_rcv send_to_self
