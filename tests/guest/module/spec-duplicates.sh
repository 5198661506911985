# SPDX-License-Identifier: GPL-2.0
# description: every function of a name is probed, and the record says which one ran

start probes=ksfix_twin
assert_stats ksfix_twin functions=2
fix twin_a value=1
fix twin_b value=2
read_records
assert_match "${results[0]}" '^(ksfix_twin@0x[0-9a-f]{16}) = 1$'
first=${BASH_REMATCH[1]}
assert_match "${results[1]}" '^ksfix_twin@0x[0-9a-f]{16} = 2$'
assert_lacks "${results[1]}" "$first"
assert_grep "^${first#*@0x} t ksfix_twin" /proc/kallsyms

control 'del ksfix_twin' clear "add $first"
fix twin_a value=3
fix twin_b value=4
assert_results "$first = 3"
refused ENOENT "add ksfix_leaf@${first#*@}"
