# SPDX-License-Identifier: GPL-2.0
# description: --by splits the totals in the kernel as it does a recording's

load
load_fixture ksmember
visits 0 9 count ksmember_visit --depth 1 --by comm --by 'it->state,it->name' -e -f folded
rest='<truncated>;ksmember_visit [ksmember];ENOENT'
assert_eq "$(<out)" "comm=sh;it->state=KSMEMBER_BUSY;it->name=/usr/one;$rest 2
comm=sh;it->state=KSMEMBER_DONE;it->name=/etc/t\\x3bw\"o;$rest 1
comm=sh;it->state=KSMEMBER_IDLE;it->name=/etc/zero;$rest 1"
mv out live

visits 0 9 record ksmember_visit --depth 1 --arg 'it->state,it->name' -e -o all.ks
tool 0 report all.ks --by 'comm,it->state,it->name' -f folded
assert_eq "$(<out)" "$(<live)" "the report"

visits 0 4 count ksmember_visit --by ret,pid -f json
assert_jq 'map(select(.type == "count")) | (map([.by[0].value, .count]) == [[-2, 2], [0, 1], [2, 1]])
	and all(.by[1].name == "pid" and .by[1].value > 1)' out

visits 0 500 count ksmember_other --by id --stacks 8
assert_grep '^ *[0-9.]+%  ksmember_other id=3: 1 call$' out
said "500 calls: $(grep -c 'id=' out) recorded, 0 filtered, 0 unreturned, $((500 - $(grep -c 'id=' out))) lost"
