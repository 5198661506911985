# SPDX-License-Identifier: GPL-2.0
# description: a module that loads later has its types from the start, with no file to be found

load
excludes=()
for i in {1..200}; do
	excludes+=(-x "no_such_function_$i")
done
start record 'ksfix:ksfix_[il][ne][na]*' ksfix:no_such -x ksfix_inner "${excludes[@]}" --args -o calls.ks
load_fixture ksfix
scenario chain value=-2
stop
said 'ksfix:no_such could not be armed'
tool 0 report calls.ks -f json
assert_jq 'map(select(.type == "return") | [.function, .outcome, .args]) ==
		[["ksfix_leaf", "ENOENT", [{name: "value", value: -2}]]] and
	map(select(.type == "stats") | [.function, .recorded, .state]) ==
		[["ksfix:no_such", 0, "failed"], ["ksfix:ksfix_[il][ne][na]*", 0, "armed"],
		 ["ksfix:ksfix_leaf", 1, "armed"]]' out
