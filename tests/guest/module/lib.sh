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

# graph: let function_graph hook the fixture's returns.
graph() {
	echo 'ksfix_*:mod:ksfix' >"$TRACEFS/set_ftrace_filter"
	echo function_graph >"$TRACEFS/current_tracer"
}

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

# miscounted STATS INFLIGHT UNSEEN: print each spec whose calls, less those that ended in some
# counter, are not the open calls that INFLIGHT lists, plus at most UNSEEN.
miscounted() {
	awk -v unseen="$3" 'FILENAME == ARGV[1] {
		if (/^ / || !sub(/.*\] [0-9.]+: /, "")) next
		sub(/[@( ].*/, "")
		listed[$0]++
		next
	}
	$1 != "channel" {
		split("", n)
		for (i = 2; i <= NF; i++) { split($i, pair, "="); n[pair[1]] = pair[2] }
		names = $1; sub(/.*:/, "", names); sub(/@.*/, "", names)
		gsub(/\?/, ".", names); gsub(/\*/, ".*", names)
		open = 0
		for (name in listed) if (name ~ "^" names "$") open += listed[name]
		missed = n["missed_pool"] + n["missed_depth"] + n["missed_nested"]
		left = n["calls"] - n["recorded"] - n["filtered"] - n["dropped"] - missed
		if (left < open || left > open + unseen || n["unreturned"] != left ||
		    n["nmissed"] != missed)
			print open " open: " $0
	}' "$2" "$1"
}

# assert_adds_up [UNSEEN]: the counters of each quiet spec agree with `inflight`. Up to UNSEEN calls
# of a spec may have ended with their task, or while it was stopped or disabled.
assert_adds_up() {
	cp "$KS"/{stats,inflight} "$TMP/"
	assert_eq "$(miscounted "$TMP"/{stats,inflight} "${1-0}")" '' "what does not add up"
}

# nr_forks: print how many tasks there have been, which bounds how many have died in a call.
nr_forks() { sed -n 's/^processes //p' /proc/stat; }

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

# assert_kprobes N: the kernel itself lists that many, besides those on the module's own decoys.
assert_kprobes() {
	local line lines=() n=0

	mapfile -t lines </sys/kernel/debug/kprobes/list
	# There a function that is named gets ftrace's callback by default, in place of a kprobe.
	is_x86 || mapfile -t -O ${#lines[@]} lines < <(grep '^[^[:space:]]' "$TRACEFS/enabled_functions")
	for line in "${lines[@]}"; do
		[[ $line == *ks_decoy_* ]] || n=$((n + 1))
	done
	assert_eq "$n" "$1" "the number of kprobes"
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

# add_each [SETTING...]: add the specs on standard input. Only one that is unsafe or is no function
# may be refused, and $TMP/refused then has its line of error_log.
add_each() {
	local spec log

	while read -r spec; do
		! echo "add $spec $*" >&3 2>/dev/null || continue
		log=$(<"$KS/error_log")
		log=${log##*$'\n'}
		assert_match "$log" "\"add $spec .*(is unsafe to probe|is padding or a fragment)" \
			"the refusal of $spec"
		echo "$log"
	done 3>"$KS/control" >"$TMP/refused"
}

# total KEY: print its sum over all lines of stats.
total() {
	awk -v key="$1" '{
		for (i = 2; i <= NF; i++) if (split($i, pair, "=") && pair[1] == key) sum += pair[2]
	} END { printf "%.0f\n", sum }' "$KS/stats"
}
