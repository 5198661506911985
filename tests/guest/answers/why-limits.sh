# SPDX-License-Identifier: GPL-2.0
# description: why follows a path of over 127 frames

load
load_fixture kswhy
kretstack why kswhy_entry -i 'kswhy_*' -f json -- "${SCENARIOS[@]}" deep >out
assert_jq 'map(select(.type == "why")) | length == 1 and (.[0] | .origin.function == "kswhy_step" and
	(.path | length == 144 and all(.unprobed == [] and (.tail_call or .frames_missing | not))))' out
