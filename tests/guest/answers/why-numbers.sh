# SPDX-License-Identifier: GPL-2.0
# description: why and tree name an errno only where code treats it as one, live and from recordings
# needs: CONFIG_PROC_KCORE

load
load_fixture kswhy
echo 1 >/sys/module/kswhy/parameters/crowd

kretstack why kswhy_entry -i 'kswhy_*' --all --record why.ks -- "${SCENARIOS[@]}" numbers >out
assert_grep '^kswhy_entry failed with ENOSPC, which began in kswhy_numbers ' out
assert_grep '^  because .*kswhy_find_slot\(9\) = -1$' out
assert_no_grep 'EPERM|ELOOP|began in (or below )?kswhy_(compare|frost|any_node)' out
assert_eq "$(kretstack report why.ks --view why --all)" "$(<out)"

kretstack tree kswhy_entry -i 'kswhy_*' --all --record tree.ks -- "${SCENARIOS[@]}" numbers crowded >out
assert_eq "$(sed -nE 's/^.*\| kswhy_(.* = -.*)/\1/p' out)" "\
numbers = -28 ENOSPC
any_node = -1
frost = -40
compare = -28
find_slot = -1
compare = -1
permit = -1 EPERM
look = -2 ENOENT"
assert_no_grep '^ !.*kswhy_compare' out
assert_eq "$(kretstack report tree.ks --all)" "$(<out)"

kretstack record kswhy_find_slot kswhy_permit -i kswhy_undo -o roots.ks -- \
	"${SCENARIOS[@]}" numbers crowded
kretstack report roots.ks -f json >out
assert_jq 'map(select(.type == "tree") | [.value, .outcome]) == [[-1, "ok"], [-1, "EPERM"]]' out
assert_eq "$(kretstack report roots.ks --errors | grep -o 'kswhy_[a-z_]* = .*' | cut -d' ' -f1-4 | uniq)" \
	'kswhy_permit = -1 EPERM'
