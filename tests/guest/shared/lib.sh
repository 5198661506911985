# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=tests/guest/abuse/lib.sh
. "$ROOT/tests/guest/abuse/lib.sh"

# counter FUNCTION KEY [SPEC]: print one counter of one function, 0 if it has not been called.
counter() {
	local line

	line=$(grep -F -m1 -- "$1 spec=${3-}" "$KS/functions") || line=" $2=0"
	field "$2" "$line"
}

# nodes FILE: print the nodes in ksclient's output as DEPTH:FUNCTION<CALLERS=VALUE, on one line.
nodes() {
	awk '$1 == "probe" { name[substr($2, 4)] = substr($3, 10) }
	$1 == "stack" { frames[substr($2, 4)] = substr($5, index($5, ";") + 1) }
	$1 == "node" {
		printf "%s%s:%s<%s=%s", n++ ? " " : "", substr($2, 7), name[substr($3, 7)],
			frames[substr($4, 7)], substr($5, 7)
	}' "$1" | sed 's/ksfix_//g; s/;=/=/g'
}
