# SPDX-License-Identifier: GPL-2.0
# description: a function that is entered with debug exceptions masked is recorded by default
# arch: arm64

# 6.1 unmasks them further in.
load probes=do_el0_svc
/bin/true
control stop
assert_ge "$(stat_of do_el0_svc recorded)" 5
assert_stats do_el0_svc missed_nested=0

assert_not control 'add memset scope=library' 2>/dev/null
assert_not control 'add __kvm_adjust_pc' 2>/dev/null
assert_grep "KVM's exception vectors" "$KS/error_log"
