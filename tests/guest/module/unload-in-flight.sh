# SPDX-License-Identifier: GPL-2.0
# description: calls that are open at del, disable or rmmod return safely

load_fixture ksfix
for undo in 'control del\ ksfix_block' 'control disable\ ksfix_block' unload; do
	[[ ! -e $KS ]] || unload
	load probes=ksfix_block,ksfix_raise,vfs_write
	block
	first=$!
	block
	eval "$undo"
	fix release
	assert wait "$first"
	assert wait $!
done
assert_kprobes 0
