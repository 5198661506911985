# SPDX-License-Identifier: GPL-2.0
# description: JSON has each call and the stats, and the command's own output keeps out of it

load
tool 0 trace do_filp_open -f json --errno enoent --comm opens -- \
	sh -c "echo hello; $WORKLOADS/opens 3"
said hello
assert_jq 'map(.type) == ["return", "return", "return", "stats"] and
	(.[0] | .function == "do_filp_open" and .value == -2 and .raw == "0xfffffffffffffffe" and
		.outcome == "ENOENT" and .comm == "opens" and .pid == .tid and .duration_ns > 0 and
		.stack[0] == {function: "do_filp_open", offset: 0} and .stack[1].offset > 0) and
	(.[3] | .function == "do_filp_open" and .recorded == 3 and .calls == 3 + .filtered)' out
