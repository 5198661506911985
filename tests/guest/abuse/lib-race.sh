# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Actors that race. Any step may be refused, since the module comes and goes under them.

write_control() {
	local command

	for command in 'add ksnext:* maxactive=4' 'add vfs_read args=ptr,ustr' \
		'disable ksfix_leaf' clear 'enable ksfix_leaf' stop start \
		"add do_filp_open pid=$$ follow=1 scope=outer" 'add filp_open scope=inner' \
		'del '{vfs_read,do_filp_open,filp_open,'ksnext:*'}; do
		control "$command" || return
	done
}

read_files() { cat "$KS"/{trace,stats,stats_raw,counts,inflight,control,error_log}; }
read_pipe() { dd "if=$KS/trace_pipe" iflag=nonblock count=8 || [[ -e $KS ]]; }

use_channel() {
	ksclient 'set buffer_kb=16 stacks=64 maxactive=8' ksfix_leaf ksnext:ksnext_open schedule \
		start 'dump inflight' @read clear stop 'dump stats' >"$TMP/channel" ||
		return
	assert_declared "$TMP/channel"
}

# Arming a probe holds its module for a moment, so the last round may have left ksnext loaded.
cycle_fixtures() {
	load_fixture ksfail
	load_fixture ksnext
	rmmod ksnext
}

cycle_cpu() {
	echo 0 >/sys/devices/system/cpu/cpu1/online && echo 1 >/sys/devices/system/cpu/cpu1/online
}

# The others seldom all leave the module alone. After ten refusals they begin no new round, and
# rmmod goes on trying, so that it comes just as the last of them lets go.
cycle_module() {
	local refusals=0

	until unload; do
		((++refusals != 10)) || : >"$TMP/unloading"
	done
	rm -f "$TMP/unloading"
	load_racing 2>"$TMP/error" || mv "$TMP/error" "$TMP/stop"
}

load_racing() { load probes=ksfix_leaf,ksfail:* maxactive=8 buffer_kb=16 stacks=64; }

# act ACTOR ROUNDS: go on until told to stop, and say when ROUNDS have succeeded.
act() {
	local rounds=0

	until [[ -e $TMP/stop ]]; do
		if [[ $1 == cycle_* || ! -e $TMP/unloading ]] && "$1" &>/dev/null; then
			((++rounds != $2)) || : >"$TMP/$1.done"
		fi
		nap "0.0$((RANDOM % 10))"
	done
	echo "$1=$rounds" >>"$TMP/rounds"
}

# race ROUNDS: until every actor has succeeded that often.
race() {
	local actor pids=()
	local actors=(write_control read_files read_pipe use_channel cycle_{fixtures,cpu,module})

	load_fixture ksfix
	load_racing
	start_traffic
	for actor in "${actors[@]}"; do
		act "$actor" "$1" &
		pids+=($!)
	done
	for actor in "${actors[@]}"; do
		WAIT=3600 wait_until test -e "$TMP/$actor.done" -o -e "$TMP/stop"
	done
	[[ ! -e $TMP/stop ]] || fail "cannot load the module again: $(<"$TMP/stop")"
	: >"$TMP/stop"
	wait "${pids[@]}"
	stop_traffic

	control stop
	# Since the last "clear", a "disable" and a "stop" may each have cut off maxactive calls.
	assert_adds_up 16
	control start 'enable ksfix_leaf' clear
	fix leaf count=100
	assert_stats ksfix_leaf calls=100 recorded=100
	assert_no_leaks
	figure "rounds: $(xargs <"$TMP/rounds")"
}
