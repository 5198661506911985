# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests of the commands branch and original, on tests/fixture/ksbranch.c.

declare -A at
KPROBES=/sys/kernel/debug/kprobes/list
# The value with which the fixture's comparison finds its operands equal.
EQUAL=0xfedcba98
TREES=('set tree_kb=1024' 'add ksbranch_root scope=root ret=s32' start)

# load_branches: load the fixture, and put its addresses in the array at.
load_branches() {
	local name address

	load_fixture ksbranch
	while IFS='=' read -r name address; do
		at[$name]=$address
	done </sys/module/ksbranch/parameters/addresses
}

# run VALUE: print the step of ksclient that calls ksbranch_root().
run() { echo "!echo $1 >/sys/module/ksbranch/parameters/run"; }

# plus ADDRESS N: print their sum, in hex.
plus() { printf '%x\n' $((16#$1 + $2)); }

# add_event NAME ADDRESS: another tracer's kprobe.
add_event() {
	echo "p:$1 0x$2" >>"$TRACEFS/kprobe_events"
	echo 1 >"$TRACEFS/events/kprobes/$1/enable"
}

# is_jump: kprobes has written a jump at the label optimizable. Its list says so sooner than that.
# arm64 has no such jumps, and keeps the breakpoint.
is_jump() { ! is_x86 || [[ $(</sys/module/ksbranch/parameters/addresses) == *first_byte=e9* ]]; }

# kernel_symbol NAME: print its address.
kernel_symbol() { grep -m1 -w -- "$1" /proc/kallsyms | cut -d' ' -f1; }
