# SPDX-License-Identifier: GPL-2.0
# description: why follows an error into a worker, and its JSON and timeline have the link
# needs: smp fast
# kernels: 6.12 arm64
# programs: python3
# timeout: 600

WHY=$ROOT/tests/guest/why

mkdir saved
"$WHY/collect" -1 -c "$WHY/handovers" saved worker
"$WHY/score-endings" -c "$WHY/handovers" saved >scores || fail "$(<scores)"
assert_grep '^right 1;' scores

assert_jq 'map(select(.type == "why"))[0] | .comm == "hands" and (.origin.comm | startswith("kworker/")) and
	([.path[] | select(.link) | [.function, .link.kinds, .link.proved]] == [["process_one_work", ["work"], true]])' \
	saved/worker.json
kretstack report saved/worker.ks -f perfetto | jq -c '.traceEvents[]' >events
assert_jq '[.[] | select(.cat == "link" and .name == "work")] | group_by(.id) |
	length >= 2 and all(map(.ph) == ["s", "f"] and .[0].tid != .[1].tid and .[0].ts < .[1].ts)' events
