# SPDX-License-Identifier: GPL-2.0
# description: count --interval gives running totals, and redraws a terminal within its height
# programs: script

load_both
start series count ksfix_leaf --interval 50ms -f json
"${DRIVE[@]}" 'leaf count=3'
wait_until grep -q '"count":3,"total' series
"${DRIVE[@]}" 'leaf count=4'
wait_until grep -q '"count":7,"total' series
kill -TERM $!
wait $!
assert_jq 'map(select(.type == "count")) | .[-1].count == 7 and
	(map(.time_ns) | . == unique and length >= 3)' series

cat >job <<EOF
echo 'paths count=4 frames=2' >$RUN
until grep -qa '4 calls in 4 stacks' screen; do sleep 0.1; done
EOF
script -qefc 'stty rows 12 cols 80; kretstack count ksfix_leaf --interval 50ms -- sh job' \
	/dev/null >screen </dev/null
screen=$(<screen) clear=$'\e[H\e[J'
page=${screen#*"4 calls in 4 stacks"}
assert_eq "$(printf %s "${page%%"$clear"*}" | wc -l)" 11 "the lines of a page"
assert_eq "$(grep -c ' 25.0%' <<<"${screen##*"$clear"}")" 4 "the stacks printed at the end"
