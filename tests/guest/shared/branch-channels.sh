# SPDX-License-Identifier: GPL-2.0
# description: channels that probe one instruction each get one node, with their own operands

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
printf '%s\n' "branch ${at[compare]} r2/1" "${TREES[@]}" >commands
ksclient "branch ${at[compare]} r5/1" "branch ${at[compare]} r2/1" "${TREES[@]}" \
	"!ksclient @send=commands '$(run 7)' >inner" "$(run 8)" \
	'del *' "!grep -c ksbranch $KPROBES >left || true" >out

assert_grep '^refusal error=EEXIST .* has a branch already' out
assert_eq "$(sed -n 's/^branch .* left=\(.\) .*/\1/p' out | xargs)" '7 8'
assert_eq "$(sed -n 's/^branch .* left=\(.\) .*/\1/p' inner | xargs)" 2
assert_eq "$(<left)" 0 "the kprobes after 'del *'"
