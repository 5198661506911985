# SPDX-License-Identifier: GPL-2.0
# description: inflight lists the open calls, oldest first, with task, age and stack

start probes=ksfix_leaf
block
control 'add ksfix_block args=int'
assert_eq "$(<"$KS/inflight")" '' "a call from before arming"

pids=()
for i in 0 1 2; do
	block "value=$i"
	pids+=($!)
done
fix leaf
read_records "$KS/inflight"
assert_eq "${#heads[@]}" 3
for i in 0 1 2; do
	assert_match "${heads[i]}" \
		"^bash-${pids[i]} .*: ksfix_block\($i\) in flight \([0-9.]+ us\)$"
	assert_whole "${stacks[i]}" 'ksfix_block ksfix_run_block'
done

kill "${pids[1]}"
wait_until is_blocked 3
wait "${pids[1]}" || true
read_records "$KS/inflight"
assert_eq "${#heads[@]}" 2
assert_contains "${heads[1]}" "-${pids[2]} "
release
assert_eq "$(<"$KS/inflight")" ''
