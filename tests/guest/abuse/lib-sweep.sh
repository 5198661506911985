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

exercise() {
	local context

	mixed 2
	for context in softirq hardirq worker; do
		fix chain "in=$context"
	done
	[[ $KERNEL == arm64 ]] || fix chain in=nmi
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

# sweep_batch FILE: leave the stats in ./stats.
sweep_batch() {
	load maxactive=8 buffer_kb=64 depth=127
	control stop
	add_each <"$1"
	control start
	exercise
	control stop
	cp "$KS/stats" "$TMP/stats"
	assert_adds_up "$TMP/stats"
	unload
}

# sweep DIR
sweep() {
	local batch

	load_fixture ksfix
	[[ -e $1/planned ]] || plan_sweep "$1"
	for batch in "$1"/*.todo; do
		sweep_batch "$batch"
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
