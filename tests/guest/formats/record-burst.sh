# SPDX-License-Identifier: GPL-2.0
# description: record keeps all of 200,000 calls, in under 16 bytes each
# needs: slow fast
# timeout: 300

load
kretstack record do_filp_open --errors -o calls.ks -- "$WORKLOADS/opens" 200000
assert_match "$(kretstack report calls.ks -f folded)" ';do_filp_open;ENOENT 200000$'
size=$(stat -c %s calls.ks)
figure "$size bytes for 200,000 calls"
assert_le "$size" $((16 * 200000))
