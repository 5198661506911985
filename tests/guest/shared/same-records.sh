# SPDX-License-Identifier: GPL-2.0
# description: both attachments give the same values, arguments and stacks, in every context

start args=s32,u8,str,bool,u32,ptr,s64,u16
for attach in kretprobe shared; do
	control "set attach=$attach" 'add ksfix_args' 'add ksfix_leaf args=' 'add ksfix_tail args='
	for context in "${FIX_CONTEXTS[@]}"; do
		fix args value=-22 "in=$context"
		fix tail value=1 "in=$context"
	done
	read_records
	assert_eq "${#results[@]}" $((3 * ${#FIX_CONTEXTS[@]})) "the number of records"
	# What an interrupt came on top of is a matter of chance.
	for i in "${!results[@]}"; do
		assert_whole "${stacks[i]}" 'ksfix_[a-z]+'
		echo "${results[i]} ${stacks[i]%% ksfix_in_*}"
	done >"$attach"
	control 'del *' clear
done
assert diff kretprobe shared
