# SPDX-License-Identifier: GPL-2.0
# description: a tree that outgrows the tool's budget is counted as dropped, and is still recorded
# needs: slow fast own-boot
# shellcheck disable=SC2016

# The first read has 25,600 page faults, and the second has one.
echo never >/sys/kernel/mm/transparent_hugepage/enabled 2>/dev/null || true
READS=(tree read_zero -i handle_mm_fault -f json --record reads.ks)
load
tool 0 "${READS[@]}" --memory 1M -- sh -c 'for bs in 100M 4K; do dd if=/dev/zero of=/dev/null bs=$bs count=1; done'
said 'dropped: the tool had used up its budget of memory'
assert_jq 'map(select(.type == "tree").value) == [4096] and
	(map(select(.type == "stats") | {(.function): .dropped_memory}) | add |
	 .read_zero == 1 and .handle_mm_fault >= 25600)' out

kretstack report reads.ks -f json >whole 2>err
said ', 0 lost'
assert_jq 'map(select(.type == "tree")) | length == 2 and .[0].calls >= 25600' whole
