# SPDX-License-Identifier: GPL-2.0
# description: why names the callee that gave its errno through a pointer
# needs: CONFIG_PROC_KCORE

load
load_fixture kswhy
kretstack why kswhy_entry -i 'kswhy_*' --record why.ks -f json -- "${SCENARIOS[@]}" output >out
assert_jq 'map(select(.type == "why")) | length == 1 and (.[0] |
	[.path[].function] == ["kswhy_reserve", "kswhy_output", "kswhy_entry"] and
	.reader.function == "kswhy_output" and .alternatives == [])' out

# It returned 0, so the module has dropped its callees, and the place in it is not known.
kretstack report why.ks --view why >text
assert_grep '^kswhy_entry failed with ENOSPC, which began in (or below )?kswhy_reserve ' text
assert_no_grep 'after the call' text
