# SPDX-License-Identifier: GPL-2.0
# description: why stops at its limit, and keeps no inner call that is outside the entry function

load
load_fixture kswhy
start why kswhy_changed -i kswhy_step -i kswhy_undo --errno ENODEV -n 2 -f json
"${SCENARIOS[@]}" plain own null changed changed
wait "$tool"
assert_eq "$(paths out)" '2 kswhy_changed=ENODEV'
# The scenarios make four calls of it.
assert_jq 'map(select(.type == "stats" and (.function | test("step")))) |
	.[0].calls == 2 and .[0].recorded == 2' out
