# SPDX-License-Identifier: GPL-2.0
# description: calls whose stacks find no room in the tool's budget are counted as dropped
# needs: slow fast
# timeout: 400
# shellcheck disable=SC2016

# Few functions, which are called from thousands of places.
load
for command in count trace; do
	tool 0 $command '_raw_spin_*' '__rcu_read_*' 'kmem_cache_*' --memory 2M -f json -o calls -- ls /
	said 'dropped: the tool had used up its budget of memory'
	assert_jq '(map(select(.stack) | .count // 1) | add) as $shown | $shown > 0 and
		$shown == (map(.recorded) | add) and all(.stack != [])' calls
done
