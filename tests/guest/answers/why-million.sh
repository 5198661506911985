# SPDX-License-Identifier: GPL-2.0
# description: why finds the fatal failure after a flood of harmless ones, in bounded memory
# needs: slow fast
# kernels: 6.12
# programs: /usr/bin/time
# timeout: 3600

load
assert_status 1 /usr/bin/time -o rss -f %M kretstack why -f json -o out -- fails flood 2>err
assert_jq 'map(select(.type == "why")) | .[0].origin.function == "vfs_fallocate"' out
assert_le "$(tail -n 1 rss)" 200000 'KB of memory'
figure "$(tail -n 1 rss) KB; $(tail -n 1 err)"
