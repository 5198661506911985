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

# ask OPTION... -- FUNCTION:VALUE...: make those calls in one command, and ask why they fail.
ask() {
	local options=()

	while [[ $1 != -- ]]; do options+=("$1") && shift; done
	# shellcheck disable=SC2016
	assert_not kretstack why ksline_set -i 'ksline:*' "${options[@]}" -- sh -c \
		'for call; do echo "${call#*:}" >"$0/${call%:*}"; done' "$PARAMETERS" "${@:2}" >out 2>err
}

# tests FILE: for each answer in JSON a line, "COUNT ORIGIN: DEPTH FUNCTION LEFT OP RIGHT; ...".
tests() {
	jq -r 'select(.type == "why") | "\(.count) \(.origin.function): " + ([.tests[]? |
		"\(.depth) \(.function) \(.left.value) \(.op) \(.right.value)"] | join("; "))' "$1" |
		sed 's/ksline_//g; s/\.cold//g' | sort
}
