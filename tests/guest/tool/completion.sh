# SPDX-License-Identifier: GPL-2.0
# description: bash completes the names of functions, with and without their module

load_fixture ksfix
. "$ROOT/tools/kretstack.bash"
# offers LINE WORD: what is offered for WORD, the end of LINE as readline splits it.
offers() {
	COMP_LINE=$1 COMP_POINT=${#1}
	_kretstack kretstack "$2" 2>/dev/null
	echo "${COMPREPLY[*]}"
}
assert_eq "$(offers 'kretstack trace path_opena' path_opena)" path_openat
assert_eq "$(offers 'kretstack trace f -x ksfix:ksfix_mi' ksfix_mi)" ksfix_middle
assert_not test -e /sys/module/kretstack
