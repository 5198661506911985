# SPDX-License-Identifier: GPL-2.0
# description: text is the same whatever the size of a read

start probes=ksfix_leaf
fix depth frames=127 count=2
expected=$(<"$KS/trace")
assert_eq "$(dd "if=$KS/trace" bs=7 status=none)" "$expected"
assert_eq "$(dd "if=$KS/trace_pipe" iflag=nonblock bs=7 2>/dev/null)" "$expected"
