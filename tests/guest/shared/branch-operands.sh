# SPDX-License-Identifier: GPL-2.0
# description: a branch has the flags and operands from before its instruction, and where that led

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
ksclient "branch ksbranch:${at[compare]} r5/4 [r4+r2*4]/4" "branch ${at[jump]} r5>>8/1 r5/8" \
	"branch ${at[fallen]} r0/4" "${TREES[@]}" "$(run 0x77fedcba99)" "$(run $EQUAL)" >out
mapfile -t hits < <(grep '^branch ' out)
assert_eq "${#hits[@]}" 5

assert_match "${hits[0]}" "from=${at[compare]} to=${at[jump]} .* read=3 left=fedcba99 right=fedcba98$"
assert_match "${hits[1]}" "from=${at[jump]} to=${at[taken]} .* read=3 left=ba right=77fedcba99$"
assert_match "${hits[3]}" "from=${at[jump]} to=${at[fallen]} "
# The instruction puts -EINVAL there.
assert_match "${hits[4]}" "from=${at[fallen]} to=${at[taken]} .* read=1 left=0 right=0$"

# The zero flag and the carry.
if is_x86; then
	both=0x41 below=0x1 same=0x40
else
	both=0x60000000 below=0 same=0x60000000
fi
assert_eq $((16#$(field flags "${hits[1]}") & both)) $((below))
assert_eq $((16#$(field flags "${hits[3]}") & both)) $((same))
assert_no_grep ksbranch "$KPROBES"
