# SPDX-License-Identifier: GPL-2.0
# description: both attachments give the same calls, arguments, stacks and stats

load
load_fixture ksfix
for attach in kretprobe shared; do
	start trace ksfix_{leaf,inner,middle,outer,enum} 'ksfix:ksfix_[su][1368]*' --args -f json \
		--attach $attach
	kprobes=$(grep -c ' ksfix_' /sys/kernel/debug/kprobes/list) || true
	scenario chain value=-2 count=2
	scenario types value=7
	stop
	jq -c 'del(.time_ns, .duration_ns, .cpu, .raw)' out >$attach
	echo "$kprobes" >$attach.kprobes
done
assert_eq "$(<shared)" "$(<kretprobe)"
assert_eq "$(<shared.kprobes)" 0
assert_ge "$(<kretprobe.kprobes)" 13
assert_jq 'map(select(.type == "stats" and .function == "ksfix_leaf").recorded) == [2] and
	any(.function == "ksfix:ksfix_u8" and .calls == 1) and
	.[0].args[0].value == -2 and .[0].stack[1].function == "ksfix_inner"' shared
