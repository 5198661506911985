# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Probes functions a batch at a time under a mixed workload. To find a batch that kills the guest,
# or to go on where a run ended, keep the directory:
#
#   tests/vm/run -t 7200 -w "$PWD/build/sweep" -c '. tests/guest/abuse/lib.sh
#       . tests/guest/abuse/lib-sweep.sh; sweep "$ROOT/build/sweep"'
#
# DIR/NAME.todo is a batch, the first of which was running, and DIR/NAME.done has its stats.

BATCH=500
CONTEXTS=(softirq hardirq worker)
! is_x86 || CONTEXTS+=(nmi)

exercise() {
	local context

	mixed 2
	for context in "${CONTEXTS[@]}"; do
		fix chain "in=$context"
	done
	fix sleep us=20000
	fix last
}

# running_functions: print those that the workload calls. They matter most, so they go first.
running_functions() {
	local size

	size=$(<"$TRACEFS/buffer_size_kb")
	echo 65536 >"$TRACEFS/buffer_size_kb"
	echo function >"$TRACEFS/current_tracer"
	exercise
	echo 0 >"$TRACEFS/tracing_on"
	grep -oE '[^ ]+ <-' "$TRACEFS/trace" | awk '!seen[$1]++ { print $1 }'
	echo nop >"$TRACEFS/current_tracer"
	echo 1 >"$TRACEFS/tracing_on"
	echo "${size%% *}" >"$TRACEFS/buffer_size_kb"
}

plan_sweep() {
	traceable . >"$1/all"
	running_functions >"$1/running"
	awk 'FILENAME == ARGV[1] { running[$1]; next }
		$1 in running { print; next }
		{ rest[n++] = $1 }
		END { for (i = 0; i < n; i++) print rest[i] }' "$1/running" "$1/all" |
		split -d -a 3 -l "$BATCH" --additional-suffix=.todo - "$1/"
	: >"$1/planned"
}

# start_witnesses FILE: have tracefs count the calls of those functions, with kprobes of its own.
# It refuses a name that several functions have.
start_witnesses() {
	local name n=0

	while read -r name; do
		echo "p:witness/w$((++n)) $name" >&3 2>/dev/null || continue
		echo "w$n $name"
	done <"$1" >"$TMP/witnesses" 3>>"$TRACEFS/kprobe_events"
	echo 0 >"$TRACEFS/tracing_on"
	[[ ! -s $TMP/witnesses ]] || echo 1 >"$TRACEFS/events/witness/enable"
}

stop_witnesses() {
	[[ ! -s $TMP/witnesses ]] || echo 0 >"$TRACEFS/events/witness/enable"
	: >"$TRACEFS/kprobe_events"
	echo 1 >"$TRACEFS/tracing_on"
}

# It starts no process, so few calls fall between two answers.
ask_witnesses() { printf '%s\n' "$(<"$TRACEFS/kprobe_profile")" >"$TMP/seen.$1"; }

# disputed STATS: print each function with fewer calls than its witness saw while the channel ran,
# or more than it saw from just before that until just after.
disputed() {
	awk 'FILENAME ~ /witnesses$/ { name[$1] = $2; next }
	FILENAME ~ /seen\.[a-z]+$/ {
		when = FILENAME; sub(/.*\./, "", when)
		hits[when, name[$1]] = $2
		all[when, name[$1]] = $2 + $3
		next
	}
	("before", $1) in hits && / state=armed / {
		for (i = 2; i <= NF; i++) { split($i, pair, "="); n[pair[1]] = pair[2] }
		least = hits["stopping", $1] - hits["started", $1]
		most = all["after", $1] - all["before", $1]
		if (n["calls"] < least || n["calls"] - n["missed_nested"] > most)
			print "not " least " to " most ": " $0
	}' "$TMP"/witnesses "$TMP"/seen.{before,started,stopping,after} "$1"
}

# sweep_batch FILE [WITNESSED]: leave the stats in $TMP/stats. WITNESSED has those of the names
# whose calls tracefs is to count too.
sweep_batch() {
	local forks

	load maxactive=8 buffer_kb=64 depth=127
	control stop
	add_each <"$1"
	control ksfix_outer
	start_witnesses "${2-$1}"
	forks=$(nr_forks)
	ask_witnesses before
	control start
	ask_witnesses started
	exercise
	ask_witnesses stopping
	control stop
	ask_witnesses after
	assert_adds_up $((8 + $(nr_forks) - forks))
	stop_witnesses

	assert_eq "$(disputed "$TMP/stats")" '' "what tracefs counted otherwise"
	assert_stats ksfix_outer "calls=${#CONTEXTS[@]}" unreturned=0
	assert_eq "$(total recorded)" \
		$(($(grep -ac '^[^ ]' "$KS/trace") + $(stat_of channel overwritten))) "the records"
	sed -i '/^ksfix_outer /d' "$TMP/stats"
	assert_eq $(($(grep -c state=armed "$TMP/stats") + $(wc -l <"$TMP/refused"))) \
		"$(wc -l <"$1")" "the names armed or refused"
	unload
}

# sweep DIR
sweep() {
	local batch

	load_fixture ksfix
	[[ -e $1/planned ]] || plan_sweep "$1"
	for batch in "$1"/*.todo; do
		grep -xFf "$1/running" "$batch" >"$TMP/called" || true
		sweep_batch "$batch" "$TMP/called"
		cp "$TMP/stats" "${batch%todo}done"
		mv "$batch" "${batch%todo}names"
	done
}

# report_sweep NAMES STATS: the number of names offered, and a file of their stats.
report_sweep() {
	figure "$(awk -v names="$1" '/ state=armed / {
		armed++; calls += substr($4, 7); called += $4 != "calls=0"
		functions += match($0, / functions=[0-9]+/) ? substr($0, RSTART + 11, RLENGTH) : 1
	} END {
		printf "%d names: %d refused, %d armed (%d functions), %d called, %d calls\n",
			names, names - armed, armed, functions, called, calls
	}' "$2")"
}
