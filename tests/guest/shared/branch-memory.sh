# SPDX-License-Identifier: GPL-2.0
# description: a branch reads kernel memory and per-CPU data, and nothing that is unsafe or that it has changed
# needs: smp

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
# reads OPERAND OPERAND: print what a hit has of them.
reads() {
	ksclient "branch ${at[compare]} $1 $2" "${TREES[@]}" \
		'!taskset -c 1 sh -c "echo 2 >/sys/module/ksbranch/parameters/run"' >out
	sed -n 's/^branch .* read=/read=/p' out
}

assert_eq "$(reads "[0x$(plus "${at[table]}" 8)]/2" '[r4+r2*8-4]/4')" 'read=3 left=ba98 right=33333333'
# Only the second CPU's counter has this value.
assert_eq "$(reads "cpu[0x${at[counter]}]/8" -)" 'read=1 left=123456789abd right=0'

# The user's memory, and an address that is not canonical.
assert_eq "$(reads '[0x400000]/1' '[0x8000000000000000]/8')" 'read=0 left=0 right=0'
# A device's register, and the end of all addresses.
assert_eq "$(reads "[0x${at[device]}]/4" '[-4]/8')" 'read=0 left=0 right=0'
# On arm64 each task has such a count, at an address of its own.
! is_x86 || assert_eq "$(reads "cpu[0x${at[preempt_count]}]/4" r2/1)" 'read=2 left=0 right=2'
