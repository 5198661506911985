# SPDX-License-Identifier: GPL-2.0
# description: each allocation in a private channel's life fails in turn
# needs: slow CONFIG_FAILSLAB kmemleak
# timeout: 900

# shellcheck source=tests/guest/abuse/lib-fail.sh
. "$ROOT/tests/guest/abuse/lib-fail.sh"

start
printf -v commands '%s\n' 'set buffer_kb=8 stacks=16 maxactive=2 mode=count' 'check ksfix_leaf' \
	ksfix_inner start 'dump '{stats,counts,inflight}
fail_each 'assert_kprobes 0; assert_stats channel memory_kb=0' write /dev/kretstack "$commands"
assert_no_leaks
