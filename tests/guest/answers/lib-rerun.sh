# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

PARAMETERS=/sys/module/ksline/parameters

# marked NAME: print the number of the line of ksline.c that has that mark.
marked() { grep -n "/\* line: $1 \*/" "$ROOT/tests/fixture/ksline.c" | cut -d: -f1; }

# rerun FUNCTION VALUE [OPTION...]: ask why that call of ksline_FUNCTION fails, into out and err.
rerun() {
	assert_not kretstack why "ksline_$1" -i 'ksline:*' --rerun "${@:3}" -- \
		sh -c "echo run >>runs; echo $2 >$PARAMETERS/$1" >out 2>err
}

# place: print the kind, the function and the innermost line of the check in out.
place() {
	jq -r 'select(.check) | "\(.rerun) \(.check.function) \((.check.inlined[0] // .check).line)"' out
}

# assert_why FILTER FILE: the filter is true of the first answer.
assert_why() { assert_jq "map(select(.type == \"why\"))[0] | $1" "$2"; }
