# SPDX-License-Identifier: GPL-2.0
# description: a long removal holds up no other insmod or rmmod, and its writer can be killed
# needs: fast slow

nr_kprobes() { grep -c . /sys/kernel/debug/kprobes/list || true; }
is_disarming() { grep -q ' tcp_.*DISABLED' /sys/kernel/debug/kprobes/list; }
has_no_kprobes() { (($(nr_kprobes) == 0)); }

load maxactive=1 attach=kretprobe 'probes=tcp_[a-r]*'
control 'del tcp_[a-r]*' &
wait_until is_disarming
kill -KILL $!
wait $! || true
load_fixture ksnext
rmmod ksnext
assert_ge "$(nr_kprobes)" 2 "the number of probes that are still to be removed"
wait_until has_no_kprobes
