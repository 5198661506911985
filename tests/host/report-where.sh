# SPDX-License-Identifier: GPL-2.0
# description: --where and --by work on the first release's recordings, and agree with jq

recording=$ROOT/tests/recordings/v1.ks
kretstack report "$recording" -f json >all 2>err
kretstack report "$recording" -f json --where 'ret < 0' --where 'ret != ENOENT && dfd == -100' \
	>kept 2>err
expected=$(jq -c 'select(.type == "return" and .outcome != "ok" and .outcome != "ENOENT" and
	.args[0].value == -100)' all)
assert_ne "$expected" ''
assert_eq "$(grep '"type":"return"' kept | jq -c .)" "$expected" "the calls"

kretstack report "$recording" -f json --by pid >by 2>err
assert_eq "$(jq -sc 'map(select(.type == "count")) | group_by(.by) |
	map([.[0].by[0].value, (map(.count) | add)])' by)" \
	"$(jq -sc 'map(select(.type == "return")) | group_by(.pid) | map([.[0].pid, length])' all)" \
	"the totals"

kretstack report "$recording" -f pprof --by comm -o profile 2>err
assert grep -qa comm <(gzip -dc profile)
kretstack report "$recording" -f svg --by comm >graph 2>err
assert_grep 'comm=cat' graph

assert_status 2 kretstack report "$recording" --where 'ret < 0 &&' 2>err
assert_eq "$(<err)" 'kretstack: --where: expected a value
kretstack:   ret < 0 &&
kretstack:             ^'
