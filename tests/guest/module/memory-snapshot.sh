# SPDX-License-Identifier: GPL-2.0
# description: the copy that opening trace makes is charged, and refused past the cap
# shellcheck source=tests/guest/module/lib-memory.sh
. "$ROOT/tests/guest/module/lib-memory.sh"

# With a full table each record carries its 100 frames, so few calls fill the buffer.
start probes=ksfix_leaf stacks=1 buffer_kb=16384
fix leaf
fix depth frames=100 count=18000
assert_ge "$(stat_of channel overwritten)" 1

mark_memory
exec 3<"$KS/trace"
assert_charged 'an open trace' 12000
assert_le "$(stat_of channel memory_kb)" $((charged_before + 20000))

echo 48 >/sys/module/kretstack/parameters/memory_mb
assert_not head -n1 "$KS/trace" 2>error
assert_grep 'Cannot allocate memory' error
assert_contains "$(dmesg)" 'raise memory_mb'

exec 3<&-
assert_stats channel "memory_kb=$charged_before"
assert_contains "$(head -n1 "$KS/trace")" 'ksfix_leaf = 0'
