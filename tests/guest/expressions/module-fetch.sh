# SPDX-License-Identifier: GPL-2.0
# description: fetch saves numbers, bit fields and strings at entry and at return, and kretcat agrees
# shellcheck disable=SC2016

load_fixture ksmember
load probes=ksmember_visit args=void,int \
	'fetch=port=+4($arg1):be16,low=+6($arg1):b3@0/8,neg=+6($arg1):sb5@3/8,name=+0(+8($arg1)):string'
control 'add ksmember_find ret=void args= fetch="id=+0($retval):s32 $arg1:u8 tag=+24($retval):char[4] b=+2(+16($retval)):bytes[3]"'
visit 2
visit 0
bad='port=<fault>, low=<fault>, neg=<fault>, name=<fault>'
assert_trace 'ksmember_visit(_, 0, port=8080, low=5, neg=-3, name="/etc/zero") = 0' \
	'ksmember_find(id=0, $arg1:u8=0, tag="full", b=14:00:1e)' \
	'ksmember_visit(_, 1, port=8080, low=5, neg=-3, name="/usr/one") = -2 ENOENT' \
	'ksmember_find(id=<fault>, $arg1:u8=1, tag=<fault>, b=<fault>)' \
	"ksmember_visit(_, 0, $bad) = 0" "ksmember_visit(_, 2, $bad) = 2" "ksmember_visit(_, 4, $bad) = 4"
assert_eq "$(kretcat -n)" "$(<out)" "kretcat's text"

commands=$(<"$KS/control")
control 'del *' clear "$commands"
assert_eq "$(<"$KS/control")" "$commands" "the rebuilt channel"

printf -v strings '$arg1:str,%.0s' {1..10}
assert_not control "add ksmember_other fetch=$strings"
assert_grep 'save fewer strings' "$KS/error_log"
assert_not control 'set fetch=+8($arg9)'
assert_grep 'expected \$arg1 to \$arg8' "$KS/error_log"
