# SPDX-License-Identifier: GPL-2.0
# description: a task that dies inside a call drops out and gives its place back

none_in_flight() { [[ -z $(<"$KS/inflight") ]]; }

takes_another() {
	local before

	before=$(stat_of ksfix_noreturn unreturned)
	fix last
	(($(stat_of ksfix_noreturn unreturned) > before))
}

start probes=ksfix_noreturn,ksfix_block maxactive=2
for _ in 1 2 3 4 5 6; do
	wait_until takes_another
done
wait_until none_in_flight
assert_stats ksfix_noreturn recorded=0 unreturned=6
assert_adds_up 6
