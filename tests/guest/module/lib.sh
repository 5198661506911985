# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the tests of the module share. They use built-ins where they can: a process is slow to start.

FIX=/sys/kernel/debug/ksfix
export KS FIX
CHAIN='ksfix_leaf ksfix_inner ksfix_middle ksfix_outer ksfix_run_chain ksfix_repeat'

declare -A MESSAGES=(
	[EINVAL]='Invalid argument' [ENOENT]='No such file' [ESRCH]='No such process'
	[EEXIST]='File exists' [EPERM]='Operation not permitted' [EACCES]='Permission denied'
	[EOPNOTSUPP]='Operation not supported' [EBUSY]='resource busy' [ENOSPC]='No space left'
	[ENOMEM]='Cannot allocate memory' [E2BIG]='Argument list too long' [ENODEV]='No such device'
)

# start [PARAMETER...]: load the main fixture, and then the module.
start() {
	load_fixture ksfix
	load "$@"
}

# fix SCENARIO [KEY=VALUE...]: see tests/fixture/ksfix_main.c.
fix() { echo "$*" >"$FIX/run"; }

# named NAME COMMAND...: run COMMAND in a new process of that name.
named() (
	printf %s "$1" >/proc/self/comm
	"${@:2}"
)

is_blocked() { [[ $(<"$FIX/blocked") == "$1" ]]; }

# block [KEY=VALUE...]: leave one more process, $!, inside ksfix_block until `release`.
block() {
	local before

	before=$(<"$FIX/blocked")
	fix block "$@" &
	wait_until is_blocked $((before + 1))
}

release() {
	fix release
	wait
}

# is_asleep PID
is_asleep() { [[ $(<"/proc/$1/stat") == *') S '* ]]; }

# read_records [FILE]: split text records, by default those of `trace`, into arrays:
# heads (first lines), results ("function(args) = value") and stacks (names, innermost first).
read_records() {
	local text line lines=() n=-1

	heads=() results=() stacks=()
	text=$(<"${1:-$KS/trace}")
	[[ -z $text ]] || mapfile -t lines <<<"$text"
	for line in "${lines[@]}"; do
		if [[ $line == ' => '* ]]; then
			line=${line:4}
			stacks[n]+=${stacks[n]:+ }${line%%[+ ]*}
		else
			n=$((n + 1))
			heads[n]=$line stacks[n]=''
			line=${line#*\] *: }
			results[n]=${line% (*}
		fi
	done
}

# assert_results RESULT...: `trace` holds exactly these, in this order.
assert_results() {
	local IFS=$'\n'

	read_records "$KS/trace"
	assert_eq "${results[*]}" "$*" "the trace"
}

# assert_whole STACK INNERMOST: STACK starts so, has none of the tracers' frames, and is not cut.
assert_whole() {
	assert_match "$1 " "^$2 " "the stack"
	[[ ! $1 =~ \<|0x|rethook|kretprobe|kprobe_|ftrace|return_to_handler|(^| )ks_ ]] ||
		fail "a stray frame in: $1"
}

# assert_depth STACK N
assert_depth() {
	local frames

	read -ra frames <<<"${1% <truncated>}"
	assert_eq "${#frames[@]}" "$2" "the number of frames"
}

# assert_adds_up [FILE]: the identities hold on every line of stats.
assert_adds_up() {
	local report

	report=$(awk '$1 != "channel" {
		for (i = 2; i <= NF; i++) { split($i, pair, "="); n[pair[1]] = pair[2] }
		kept = n["recorded"] + n["filtered"] + n["dropped"] + n["unreturned"]
		missed = n["missed_pool"] + n["missed_depth"] + n["missed_nested"]
		if (n["calls"] != kept + n["nmissed"] || n["nmissed"] != missed || kept > 2 ^ 40)
			print
	}' "${1:-$KS/stats}")
	assert_eq "$report" '' "what does not add up"
}

# refused ERRNO COMMAND [REGEX]: the write fails so, and error_log has a reason that matches.
refused() {
	local log quoted=${2:0:40}

	quoted=${quoted//\"/\\\"}
	! control "$2" 2>"$TMP/error" || fail "'${2:0:80}' was accepted"
	assert_contains "$(<"$TMP/error")" "${MESSAGES[$1]}" "the error of '${2:0:80}'"
	log=$(<"$KS/error_log")
	log=${log##*$'\n'}
	assert_contains "$log" "$quoted" error_log
	assert_match "${log##*\": }" "${3:-.}" "the reason for '${2:0:80}'"
}

# assert_kprobes N: the kernel itself lists that many.
assert_kprobes() {
	local lines

	mapfile -t lines </sys/kernel/debug/kprobes/list
	assert_eq "${#lines[@]}" "$1" "the number of kprobes"
}

# field KEY LINE: print a value from a line of ksclient.
field() {
	local pattern=" $1=([^ ]*)"

	[[ $2 =~ $pattern ]] || fail "no $1 in: $2"
	echo "${BASH_REMATCH[1]}"
}

# assert_lines N REGEX FILE
assert_lines() { assert_eq "$(grep -acE -- "$2" "$3")" "$1" "the number of lines like /$2/ in $3"; }

# assert_declared FILE: in ksclient's output, each probe and stack comes once, before its first use.
assert_declared() {
	local report

	report=$(awk '
		$1 == "probe" { probes[substr($2, 4)] }
		$1 == "stack" { id = substr($2, 4); if (id != 0 && id in stacks) print; stacks[id] }
		$1 == "call" || $1 == "inflight" { use($3, $4) }
		$1 == "count" { use($2, $3) }
		function use(probe, stack) {
			if (!(substr(probe, 7) in probes) || !(substr(stack, 7) in stacks)) print
			delete stacks[0]
		}' "$1")
	assert_eq "${report:0:400}" '' "what is undeclared or declared twice"
}

# traceable REGEX: the names of the kernel's own functions with an ftrace site that match.
traceable() {
	awk -v pattern="$1" 'NF == 1 && $1 ~ pattern && $1 !~ /^__ftrace_invalid/ && !seen[$1]++' \
		"$TRACEFS/available_filter_functions"
}

# add_each [SETTING...]: add the specs on standard input, leaving out those that are refused.
add_each() {
	local spec

	while read -r spec; do
		echo "add $spec $*" >&3 || true
	done 3>"$KS/control" 2>/dev/null
}

# total KEY: print its sum over all lines of stats.
total() {
	awk -v key="$1" '{
		for (i = 2; i <= NF; i++) if (split($i, pair, "=") && pair[1] == key) sum += pair[2]
	} END { printf "%.0f\n", sum }' "$KS/stats"
}
