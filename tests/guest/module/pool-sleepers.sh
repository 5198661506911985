# SPDX-License-Identifier: GPL-2.0
# description: 300 threads asleep in a probed function give 300 records

load probes=pipe_read comm=sleepers
sleepers 300 cp "$KS/stats" asleep
assert_grep '^pipe_read .* recorded=0 .* unreturned=300 nmissed=0 ' asleep
assert_stats pipe_read recorded=300 unreturned=0 nmissed=0
assert_lines 300 '^sleepers-.*: pipe_read = 1 ' "$KS/trace"
