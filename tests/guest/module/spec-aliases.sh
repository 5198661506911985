# SPDX-License-Identifier: GPL-2.0
# description: names that share an address give one record a call

start 'probes=ksfix:ksfix_alias*'
assert_stats 'ksfix:ksfix_alias*' functions=1
fix alias value=1
read_records
assert_match "${results[*]}" '^ksfix_alias(ed)? = 1$'
control 'del ksfix:ksfix_alias*'

for name in ksfix_alias ksfix_aliased; do
	control clear "add $name"
	fix alias value=2
	assert_results "$name = 2"
	control "del $name"
done
