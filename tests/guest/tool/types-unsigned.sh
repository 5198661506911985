# SPDX-License-Identifier: GPL-2.0
# description: an unsigned long carries an errno, unless its function shows that it does not

load
tool 0 trace do_mmap --errors --args -- hugemap
assert_match "$(calls)" 'do_mmap\(.*len=4611686018427387904.*\) = -12 ENOMEM'

tool 0 list -f json do_mmap super_cache_count dma_map_page_attrs get_state_synchronize_rcu
assert_jq 'map(select(.ret == "plain64").function) | sort ==
	["dma_map_page_attrs", "get_state_synchronize_rcu", "super_cache_count"]' out
