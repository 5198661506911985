# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153
# What user stacks cost, from the launch of the recording to the end of its report.

# with_report NAME REPORT FRAME KIND ARG...: the REPORT, a command, must show the user FRAME.
with_report() {
	local before after report

	wanted "$1" || return 0
	read -ra report <<<"$2"
	warm "${@:4}"
	measure_run "$1" "${@:4}"
	check_seen "$1" "$CALLS"

	reader_us before
	spawn "${report[@]}"
	wait "$READER" || fail "the report failed: $(<err)"
	READER=''
	reader_us after
	assert_grep "$3\b" out

	FIGURES["$1/report"]=$((after - before))
	FIGURES["$1/all"]=$((${FIGURES[$1/work]} + after - before))
	row "$1" "$(ms "$1/calls")" "$(ms "$1/reader")" "$(ms "$1/report")" "$(ms "$1/all")" \
		"${FIGURES[$1/bytes]}"
}

section_user() {
	local ours='kretstack record --user-stack' peer='perf record --call-graph dwarf'

	choose shallow
	CALLS=5000
	heading "User stacks of $CALLS calls, recorded and reported" \
		'calls, ms' 'reader, ms' 'report, ms' 'all, ms' 'file, bytes'
	with_report "$ours" 'kretstack report data -f folded' ';main' record --user-stack
	# Its buffer holds the whole burst. In this static workload perf finds only the first user
	# frame, so its report does less than ours.
	with_report "$peer" 'perf report -i data --stdio --no-inline --no-children' open64 \
		perf --call-graph dwarf --mmap-pages 64M --no-buildid --no-bpf-event
	target "work, perf's / ours" "$(least all "$peer")" "$(least all "$ours")" '>' 100
	target "file, perf's / ours" "$(least bytes "$peer")" "$(least bytes "$ours")" '>' 100
}
