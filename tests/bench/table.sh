# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Prints figures, keeps them, and judges them against the targets.

declare -A FIGURES
MISSED=0

wanted() { [[ $1 =~ $ROWS ]]; }

# row NAME CELL...
row() {
	printf '%-38s' "$1"
	printf ' %11s' "${@:2}"
	echo
}

# heading TITLE COLUMN...
heading() {
	printf '\n%s\n' "$1"
	row '' "${@:2}"
}

# quotient A B [DECIMALS]
quotient() {
	local scale=$((10 ** ${3:-1}))

	printf "%d.%0${3:-1}d" $(($1 / $2)) $(($1 * scale / $2 % scale))
}

# least COLUMN ROW...: the smallest of those figures, or nothing if one was not measured.
least() {
	local name best=''

	for name in "${@:2}"; do
		[[ -n ${FIGURES[$name/$1]-} ]] || return 0
		[[ -n $best ]] && ((best <= ${FIGURES[$name/$1]})) || best=${FIGURES[$name/$1]}
	done
	echo "$best"
}

# target TEXT A B OPERATOR HUNDREDTHS: judge A / B, if both were measured. The targets are set
# in instructions, so a miss in wall time is shown but does not fail the run.
target() {
	local verdict=holds

	[[ -n $2 && -n $3 ]] || return 0
	if ! (("$2 * 100 $4 $3 * $5")); then
		verdict=MISSED
		[[ $CLOCK == wall ]] || MISSED=$((MISSED + 1))
	fi
	printf '  %-60s %7s  (%-2s %s)  %s\n' "$1" "$(quotient "$2" "$3" 2)" "$4" \
		"$(quotient "$5" 100 2)" "$verdict"
}
