# SPDX-License-Identifier: GPL-2.0
# description: unwinder=verify catches a wrong rule, which goes when its module does
# needs: CONFIG_UNWINDER_ORC

chain() { echo "chain count=$1" >/sys/kernel/debug/ksfix/run; }
address_of() { echo "0x$(grep -m1 -w "$1" /proc/kallsyms | cut -d' ' -f1)"; }

load_fixture ksfix
load probes=ksfix:ksfix_leaf unwinder=verify
chain 10
assert_stats ksfix:ksfix_leaf recorded=10 unwind_mismatch=0

offset=$(sed -nE '/ => ksfix_middle\+/ { s/.*\+(0x[0-9a-f]+).*/\1/p; q }' "$KS/trace")
printf -v ip %#x $(($(address_of ksfix_middle) + offset))
load_fixture ksrule table="$(address_of ks_rules)" ip="$ip"

control clear
chain 10
assert_stats ksfix:ksfix_leaf recorded=10 unwind_mismatch=10
assert_eq "$(grep -c ' => ksfix_outer+' "$KS/trace")" 10 "stacks with the kernel's answer"

rmmod ksrule ksfix
assert_not load_fixture ksrule table="$(address_of ks_rules)" ip="$ip"
load_fixture ksfix
control clear
chain 10
assert_stats ksfix:ksfix_leaf recorded=10 unwind_mismatch=0
