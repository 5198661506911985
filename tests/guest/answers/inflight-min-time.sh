# SPDX-License-Identifier: GPL-2.0
# description: inflight --interval shows a call once it is older than --min-time

load
load_fixture ksfix
start inflight ksfix_block --min-time 1s --interval 100ms
(echo block >/sys/kernel/debug/ksfix/run) &
wait_until grep -q ' => ksfix_run_block+' out
finish
echo release >/sys/kernel/debug/ksfix/run
assert_grep "^bash-$! \[[0-9]+\] [0-9.]+: ksfix_block in flight \([0-9.]+ s\)$" out
assert_no_grep 'in flight \([0-9.]+ [mu]s' out
