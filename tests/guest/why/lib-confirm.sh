# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Checks a case's labels with strace, a kprobe event and the kernel's log, and without kretstack.

declare -A ERRNO

prepare_to_confirm() {
	local name number

	while read -r _ name number _; do
		[[ $name != E* ]] || ERRNO[$name]=$number
	done < <(grep -h '^#define' /usr/include/asm-generic/errno{-base,}.h)
	grep -E ' [tT] [^ ]*\.(isra|constprop|part)\.[0-9]+$' /proc/kallsyms >"$TMP/clones"
}

# probe_origin FUNCTION: it, and the clones that the compiler made beside it or in its place.
probe_origin() {
	local symbol status=1

	for symbol in "$1" $(grep -oP " \K$1\..*" "$TMP/clones"); do
		! echo "r:why/origin $symbol value=\$retval:s32" >>"$TRACEFS/kprobe_events" || status=0
	done 2>/dev/null
	((!status)) || echo "$1 cannot be probed"
	return $status
}

# observe_case NAME: run it under strace, and save what its origin returned and the kernel's log.
observe_case() {
	local origin=${LABEL[$1.origin]-} status=0

	if [[ $origin ]]; then
		probe_origin "$origin" || return
		echo 1 >"$TRACEFS/events/why/origin/enable"
	fi
	# shellcheck disable=SC2016
	run_case "$1" bash -c ': >"$0/trace"; dmesg -c >>"$1"; exec "${@:2}"' "$TRACEFS" "$TMP/log" \
		strace -f -s 200 -o "$TMP/$1.strace" || status=$?
	dmesg >"$TMP/$1.log"
	if [[ $origin ]]; then
		echo 0 >"$TRACEFS/events/why/origin/enable"
		cat "$TRACEFS/trace" >"$TMP/$1.trace"
		echo -:why/origin >>"$TRACEFS/kprobe_events"
	fi
	return $status
}

# doubt_case NAME: after observe_case, print each way in which it did not go as its labels say.
doubt_case() {
	local base=$TMP/$1 message=${LABEL[$1.message]-} call errno inside

	read -r call errno inside <<<"${LABEL[$1.fails]}"
	[[ $inside || $(<"$base.status") != 0 ]] || echo "the command succeeded"
	[[ $call != nothing ]] || return 0

	if [[ $inside ]]; then
		grep -qE " ($call)[( ].* = [0-9]+$" "$base.strace" || echo "no $call succeeded"
	else
		grep -qE " ($call)[( ].* = -1 $errno " "$base.strace" ||
			echo "no $call failed with $errno"
	fi
	grep -qE "value=-${ERRNO[$errno]}\b" "$base.trace" ||
		echo "${LABEL[$1.origin]} did not return $errno"
	[[ ! $message ]] || grep -qF -- "$message" "$base".{log,strace} ||
		echo "the kernel did not say '$message'"
}
