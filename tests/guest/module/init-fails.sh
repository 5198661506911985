# SPDX-License-Identifier: GPL-2.0
# description: a failing init is traced from before its insmod, and leaves nothing behind

load 'probes=ksfail:*' errors=all ret=int
for i in 1 2; do
	control clear
	assert_not load_fixture ksfail 2>/dev/null
	assert_kprobes 0
	assert_stats 'ksfail:*' state=waiting recorded=4
	load_fixture ksnext
	assert_results 'ksfail_'{open,find,setup}' = -2 ENOENT' 'ksfail_init = -19 ENODEV'
	assert_whole "${stacks[0]}" \
		'ksfail_open ksfail_find ksfail_setup ksfail_init do_one_initcall'
	assert_grep '^ => ksfail_setup\+0x[0-9a-f]+/0x[0-9a-f]+ \[ksfail\]$' "$KS/trace"
	rmmod ksnext
done
