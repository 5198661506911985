# SPDX-License-Identifier: GPL-2.0
# description: a bad command, key or value is refused by name and changes nothing

start probes=ksfix_inner
before=$(<"$KS/control")
for setting in maxactive={0,262145,-1,1x,99999999999999999999} depth={128,deep} ret={str,float} \
	args=int,nothing errors={EWHAT,4096,0} min_us=1.5 \
	pid={x,-1} follow=2 self=maybe scope=middle colour=red probes=vfs_read; do
	refused EINVAL "add ksfix_leaf $setting" "${setting%%=*}"
	refused EINVAL "set min_us=5 $setting"
done
for command in add del 'add a:b:c' 'add %' 'add :x' 'add x@y' 'set comm="open' 'stop now' \
	'add ksfix_leaf maxactive'; do
	refused EINVAL "$command"
done
for command in del enable disable; do
	refused ENOENT "$command ksfix_leaf"
done
refused EEXIST 'add ksfix_inner'
for setting in mode=count buffer_kb=64 stacks=8 unwinder=kernel; do
	refused EBUSY "set $setting"
done
assert_eq "$(<"$KS/control")" "$before"
assert_kprobes 1
