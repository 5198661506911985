# SPDX-License-Identifier: GPL-2.0
# description: tree's failing path ends where why says that the error began, live and from recordings
# needs: CONFIG_PROC_KCORE

load
load_fixture kswhy
# In each the last callee that has the errno is not the origin, or no callee has it.
run=(kswhy_entry -i 'kswhy_*' -- "${SCENARIOS[@]}" echoed output null)
expected='kswhy_step kswhy_reserve kswhy_null'

# The last function with a "!" in each tree of standard input.
marked() { awk '/^ *!/ { sub(/ = .*/, ""); sub(/\(.*/, ""); last = $NF } /calls? inside/ { print last }' | xargs; }
origins() { jq -rs 'map(select(.type == "why")) | sort_by(.time_ns) | map(.origin.function) | join(" ")'; }

assert_eq "$(kretstack why -f json --record why.ks "${run[@]}" | origins)" "$expected"
assert_eq "$(kretstack tree "${run[@]}" | marked)" "$expected"
kretstack record -o record.ks "${run[@]}"
for file in why.ks record.ks; do
	assert_eq "$(kretstack report $file | marked)" "$expected" "the trees of $file"
	assert_eq "$(kretstack report $file --view why -f json | origins)" "$expected" "the answers of $file"
done
