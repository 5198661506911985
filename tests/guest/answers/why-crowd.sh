# SPDX-License-Identifier: GPL-2.0
# description: why keeps a failure inside a call that succeeds among any number of others, and counts all

load
load_fixture kswhy

# count_of FUNCTION: a jq filter for how often it was the origin.
count_of() { echo "(map(select(.type == \"why\" and .origin.function == \"$1\").count) | add)"; }

mapfile -t twenty < <(printf 'crowded\n%.0s' {1..20})
kretstack why kswhy_entry -i 'kswhy_*' --all -f json -- "${SCENARIOS[@]}" "${twenty[@]}" >out
assert_jq "$(count_of kswhy_look) == 2000 and all(.uncertain | not)" out
# Without the code, nothing shows that a lone -1 is an errno.
[[ -e /proc/kcore ]] && lone=true || lone=false
! $lone || assert_jq "$(count_of kswhy_permit) == 20" out

# The tree has room for 400 calls, and 3,000 come before the failure and after it.
echo 3000 >/sys/module/kswhy/parameters/crowd
kretstack why kswhy_entry -i 'kswhy_*' --all --tree-size 16K --record cut.ks -f json -- \
	"${SCENARIOS[@]}" crowded >out
assert_jq 'map(select(.type == "why")) | length > 0 and all([.losses[].cause] == ["tree_size"])' out
! $lone || assert_jq "$(count_of kswhy_permit) == 1" out
kretstack report cut.ks --all >out
assert_grep 'kswhy_permit = -1' out
