# SPDX-License-Identifier: GPL-2.0
# description: what control gives builds the same channel in a new load

start mode=count stacks=100 buffer_kb=64 unwinder=kernel maxactive=7
control 'add ksfix_leaf ret=ptr errors=NULL,EIO depth=5 comm="a b"' \
	"add ksfix_args args=int,void,str pid=1,$$ follow=1 min_us=3 self=1 scope=outer" \
	'add ksnext:* exclude=*_init,*_exit cgroup=/test' ksfix_inner 'disable ksfix_inner' \
	'set depth=9' stop
saved=$(<"$KS/control")
for part in mode=count stacks=100 maxactive=7 'comm="a b"' cgroup=/test 'disable ksfix_inner'; do
	assert_contains "$saved" "$part"
done

unload
load
control "$saved"
assert_eq "$(<"$KS/control")" "$saved"
assert_stats ksfix_inner state=disabled maxactive=7
assert_stats channel running=0
control start
named 'a b' fix leaf
assert_grep ';ksfix_leaf[^;]*;NULL 1$' "$KS/counts"
