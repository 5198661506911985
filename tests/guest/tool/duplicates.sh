# SPDX-License-Identifier: GPL-2.0
# description: every function of a name is probed with its own type, and shows which one ran

load
load_fixture ksfix
load_fixture ksodd
mapfile -t twins < <(sed -n 's/ t ksfix_twin\t.*//p' /proc/kallsyms)
start trace ksfix_twin ksfix_s32 -f json
scenario twin_a value=1
scenario twin_b value=2
scenario types
echo 0 >/sys/module/ksodd/parameters/run
stop
said 'tracing 4 functions'
said 'BTF does not tell functions of one name apart'
# shellcheck disable=SC2016
assert_jq '(.[:2] | map(.address) | sort) == ($twins | split(" ") | map("0x" + .) | sort) and
	(.[2:4] | map([.module, .outcome])) == [["ksfix", "ok"], ["ksodd", "NULL"]]' out \
	--arg twins "${twins[*]}"

tool 0 trace "ksfix_twin@${twins[1]}" -- sh -c "echo twin_a >$FIX/run; echo twin_b >$FIX/run"
assert_calls "ksfix_twin@${twins[1]} = 0"
