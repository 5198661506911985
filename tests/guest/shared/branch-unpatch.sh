# SPDX-License-Identifier: GPL-2.0
# description: why reads code through the breakpoints and jumps of other tracers, and of other channels

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
cat >why <<END
kretstack why ksbranch_middle -i 'ksbranch:*' -f json "\$@" -- \
	sh -c 'echo $EQUAL >/sys/module/ksbranch/parameters/run' || true
END
start=$(kernel_symbol ksbranch_compare)
jump="{function: \"ksbranch_compare\", offset: $((16#${at[jump]} - 16#$start)), module: \"ksbranch\"}"

add_event optimized "${at[optimizable]}"
wait_until is_jump
add_event breakpoint "${at[jump]}"
ksclient "branch ${at[fallen]}" '!sh why --rerun >out' >/dev/null
assert_jq "map(select(.type == \"why\"))[0] | .check == $jump and
	([.tests[-1] | .left.value, .right.value] == [$((EQUAL)), $((EQUAL))])" out

# Without the kernel's list, a jump shows by where it leads, and the module knows its own.
echo 0 >"$TRACEFS/events/kprobes/breakpoint/enable"
wait_until is_jump
ksclient "branch ${at[jump]}" \
	"!unshare -m sh -c 'mount -t tmpfs none /sys/kernel/debug/kprobes && sh why' >out" >/dev/null
assert_jq "map(select(.type == \"why\"))[0].check == $jump" out
