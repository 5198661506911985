# SPDX-License-Identifier: GPL-2.0
# description: calls reach the file while record runs, and survive its being killed

load_both
start out record ksfix_leaf -o calls.ks
recorder=$!
"${DRIVE[@]}" 'chain value=-2 count=25'
written() { [[ $(kretstack report calls.ks -f folded 2>err) == *';ENOENT 25' ]]; }
wait_until written
kill -KILL $recorder
assert_status 137 wait $recorder
assert written
assert_grep 'warning: calls.ks was cut short.* its 25 whole calls' err
