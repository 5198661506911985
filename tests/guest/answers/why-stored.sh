# SPDX-License-Identifier: GPL-2.0
# description: why names the callee that gave its errno through a pointer, and what made it fail
# needs: CONFIG_PROC_KCORE
# arch: x86_64

load
load_fixture kswhy
kretstack why kswhy_entry -i 'kswhy_*' -f json -- "${SCENARIOS[@]}" output >out
assert_jq 'map(select(.type == "why")) | length == 1 and (.[0] |
	[.path[].function] == ["kswhy_allocate", "kswhy_reserve", "kswhy_output", "kswhy_entry"] and
	.reader.function == "kswhy_output" and .alternatives == [])' out
