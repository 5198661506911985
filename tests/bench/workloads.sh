# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What is traced.

# choose WORKLOAD: set the FUNCTIONS to probe, the WORK that calls each once, and a round's CALLS.
choose() {
	case $1 in
	shallow) FUNCTIONS=(do_filp_open) WORK=(open) CALLS=1000 ;;
	deep) FUNCTIONS=(udp_queue_rcv_skb) WORK=(udp) CALLS=500 ;;
	100-frames) FUNCTIONS=(ksfix_leaf) WORK=(ksfix 'depth frames=100') CALLS=200 ;;
	many-stacks) FUNCTIONS=(ksfix_leaf) WORK=(ksfix 'paths frames=14') CALLS=1000 ;;
	nested)
		FUNCTIONS=(udp_sendmsg udp_send_skb ip_output __dev_queue_xmit process_backlog
			ip_rcv udp_rcv udp_queue_rcv_skb)
		WORK=(udp) CALLS=100
		;;
	pipe) FUNCTIONS=(pipe_read) WORK=(pipe) CALLS=1000 ;;
	tcp) FUNCTIONS=(tcp_getsockopt) WORK=(tcp) CALLS=1 ;;
	esac
}

# work ROUNDS: set LEAST and TOTAL to the workload's own time in its cheapest round, and in all.
# With ALONE set no reader interrupts a round: the scheduler can charge part of a round to a task
# that wakes in it.
work() {
	${ALONE:+chrt --fifo 1} rounds "$1" "$CALLS" "${WORK[@]}" >spent
	read -r LEAST TOTAL <spent
}

# some_tcp_functions N: probe that many, of which the tcp workload calls the first.
some_tcp_functions() {
	choose tcp
	mapfile -t -O 1 -n $(($1 - 1)) FUNCTIONS < <(tcp_functions | grep -vx "${FUNCTIONS[0]}")
	assert_eq "${#FUNCTIONS[@]}" "$1" "the number of functions"
}

# Those that ftrace knows, by names that are whole and unique.
tcp_functions() {
	[[ -e tcp-functions ]] ||
		grep -x 'tcp_[a-z0-9_]*' "$TRACEFS/available_filter_functions" | sort | uniq -u \
			>tcp-functions
	cat tcp-functions
}
