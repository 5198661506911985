# SPDX-License-Identifier: GPL-2.0
# description: a long sleep in a tree says who woke it, and from where

load
load_fixture kshand
kretstack tree ioctl -i 'kshand:*' --record run.ks -o out -- hands timer old_thread || true
# shellcheck disable=SC2094
kretstack report run.ks -f json >json
assert_grep '<asleep>  \[woken by a softirq, from kshand_timer_fn\+|<asleep>  \[woken by a softirq, from call_timer_fn\+' out
assert_jq '[.. | objects | select(.type == "asleep").waker] | any(.context == "softirq" and
	any(.stack[]; .function == "call_timer_fn"))' json

mkfifo pipe
(exec 3>pipe; sleep 2; echo text >&3) &
kretstack tree read -i pipe_read -o out -- cat pipe >/dev/null
assert_grep "<asleep>  \[woken by bash-$!, from (anon_)?pipe_write\+" out
