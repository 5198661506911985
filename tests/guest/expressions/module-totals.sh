# SPDX-License-Identifier: GPL-2.0
# description: fields split the totals, and a full table is counted as loss
# shellcheck disable=SC2016

load_fixture ksmember
load mode=count depth=1 probes=ksmember_visit args=str 'fetch=name=+0(+8($arg1)):str' errors=all
visit 12
assert_eq "$(LC_ALL=C sort "$KS/counts")" \
	"$(printf 'name="%s";<truncated>;ksmember_visit [ksmember];ENOENT 2\n' '/etc/t\x3bw\"o' /etc/zero /usr/one)"

control 'del *' 'set stacks=4 errors= fetch=id=$arg2:s32' 'add ksmember_visit'
visit 100
rows=$(wc -l <"$KS/counts")
assert_ge "$rows" 8
assert_stats ksmember_visit calls=100 recorded="$rows" dropped=$((100 - rows))
