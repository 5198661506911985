# SPDX-License-Identifier: GPL-2.0
# description: a channel whose handlers hog a CPU stops itself and says so; max_cpu raises the share

# The kernel's unwinder, at each level of a recursion, takes far longer than the calls themselves.
hog() { while :; do fix depth frames=100 count=3; done; }

start unwinder=kernel errors=EXDEV probes=ksfix_leaf,ksfix_recurse max_cpu=100
control 'add ksfix_block attach=kretprobe maxactive=1'
cat "$KS/trace_pipe" >pipe &
hog &
hogger=$!
nap 6
assert_stats channel running=1

# The default share. It can change while there are specs.
control 'set max_cpu='
assert_eq "$(grep -o 'max_cpu=.*' "$KS/control")" max_cpu=50 'what rebuilds the channel'
begin=$SECONDS
fix block &
fix block &
wait_until is_blocked 2
wait_until test -s pipe
assert_ge $((SECONDS - begin)) 4 "the seconds until it stopped"
# The kernel had counted this miss, and nobody had asked for it.
assert_stats ksfix_block calls=2 missed_pool=1
fix release
assert_eq "$(<pipe)" '[STOPPED: THE HANDLERS TOOK OVER max_cpu=50 PERCENT OF A CPU]'
assert_contains "$(dmesg)" 'a channel has stopped: its handlers took over 50% of a CPU for 5 s'
assert_eq "$(head -1 "$KS/control")" stop

# Only "start" starts it again.
control clear
nap 0.2
assert_stats channel running=0 throttled=1
assert_stats ksfix_leaf calls=0
kill $hogger
wait $hogger || true
control start
fix leaf value=-18
assert_stats ksfix_leaf recorded=1
assert_lacks "$(<"$KS/stats")" throttled

refused EINVAL 'set max_cpu=0'
refused EINVAL 'set max_cpu=101'
refused EINVAL 'add ksfix_inner max_cpu=60'
