# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Scores the answers of `kretstack why -- COMMAND` against the labels of the cases.

# How many cases had each verdict, and for each DETAIL of reason, message and line, how many had
# it right (TALLY[DETAIL]) of how many that state it (TALLY[DETAIL-stated]).
declare -A TALLY

# More options for why. Lines are scored if --lines is among them.
WHY_OPTIONS=()

# The kernel's source, if it is at hand. A line's number is then corrected by its text.
WHY_SOURCE=

# If set, each run is recorded as $TMP/NAME.ks.
WHY_RECORDS=

# Prints the verdict on the first answer, the details that it has right, those that it should
# have, and a remark, with | between them.
# shellcheck disable=SC2016
SCORE='
def name: (.origin? // .) | (.function? // .) | strings | sub("^.*:"; "") | sub("[.].*"; "");
def places: ., .inlined[]? | select(.file?) | {file, line};
def at_line: any(.check | places; (.file | endswith($file)) and .line >= $first and .line <= $last);

[$origins | splits(" +") | name] as $right |
first(inputs | select(.type == "why")) // null |
if $errno == "" then
	if . then "wrong|||\(name) = \(.origin.outcome)" else "right|||" end
else
	[.alternatives[]? | name] as $others |
	(any(., .origin, .path[]?; .outcome == $errno) and
	 any(.. | strings; contains($shows))) as $same_failure |
	({
		reason: (if $reason != "" then IN(.reason | name; $reason | splits(" +")) else null end),
		message: (if $message != "" then any(.messages[]?; contains($message)) else null end),
		line: (if $file != "" then at_line else null end),
	} | to_entries | map(select(.value != null))) as $details |
	[
		if . == null then "missing"
		elif $same_failure and IN(name; $right[]) then "right"
		elif $same_failure and IN($others[]; $right[]) then "hedged"
		else "wrong" end,
		([$details[] | select(.value).key] | join(" ")),
		([$details[].key] | join(" ")),
		([
			(select(.) | "\(name) = \(.origin.outcome)"),
			(select(. and ($same_failure | not)) | "not the \($errno) \($shows)"),
			"or " + $others[],
			"after " + (.reason | name),
			(.check // empty | "at \(.function)+\(.offset)", (places | "\(.file):\(.line)"))
		] | join(", "))
	] | join("|")
end'

# locate_line NAME: print the file, and the first and last line, of the test that decides.
locate_line() {
	local place text file first last number nearest=

	read -r place text <<<"${LABEL[$1.line]-}"
	[[ $place && " ${WHY_OPTIONS[*]} " == *' --lines '* ]] || return 0
	file=${place%:*} place=${place#*:}
	first=${place%-*} last=${place#*-}
	if [[ $WHY_SOURCE ]]; then
		while IFS=: read -r number _; do
			[[ $nearest ]] && (((number - first) ** 2 >= (nearest - first) ** 2)) ||
				nearest=$number
		done < <(grep -nF -- "$text" "$WHY_SOURCE/$file")
		[[ $nearest ]] || fail "$1: $file has no '$text'"
		last=$((last + nearest - first)) first=$nearest
	fi
	echo "$file $first $last"
}

# judge_case NAME: print what SCORE makes of $TMP/NAME.json.
judge_case() {
	local errno file first last

	read -r _ errno _ <<<"${LABEL[$1.fails]}"
	read -r file first last <<<"$(locate_line "$1")"
	jq -nr --arg origins "${LABEL[$1.origin]-} ${LABEL[$1.also]-}" --arg errno "$errno" \
		--arg reason "${LABEL[$1.reason]-}" --arg message "${LABEL[$1.message]-}" \
		--arg shows "${LABEL[$1.shows]-}" --arg file "$file" --argjson first "${first:-0}" \
		--argjson last "${last:-0}" "$SCORE" "$TMP/$1.json"
}

tally() { TALLY[$1]=$((${TALLY[$1]-0} + 1)); }

# score_case NAME: run it under why, print a line about the answer, and add to TALLY.
score_case() {
	local verdict=missing has='' stated='' remark detail result
	local options=("${WHY_OPTIONS[@]}")

	rm -f "$TMP/$1.json"
	[[ ! $WHY_RECORDS ]] || options+=(--record "$TMP/$1.ks")
	if ! run_case "$1" kretstack why "${options[@]}" -f json -o "$TMP/$1.json" --; then
		remark="its set-up failed: $(tail -n 1 "$TMP/$1.setup")"
	elif [[ ! -e $TMP/$1.json ]] || ! result=$(judge_case "$1"); then
		remark="no JSON: $(head -n 1 "$TMP/$1.out")"
	else
		IFS='|' read -r verdict has stated remark <<<"$result"
	fi

	tally "$verdict"
	[[ $verdict == right ]] || remark+="; expected ${LABEL[$1.origin]-nothing}"
	for detail in $stated; do
		tally "$detail-stated"
		if [[ $has == *$detail* ]]; then
			tally "$detail"
		else
			remark+="; lacks the $detail ${LABEL[$1.$detail]}"
		fi
	done
	printf '%-7s %-24s %-13s %s\n' "$verdict" "$1" "${LABEL[$1.kind]}" "${remark#; }"
}

# score_cases: score those that read_cases chose, and print the totals.
score_cases() {
	local name totals=

	for name in "${CASES[@]}"; do
		score_case "$name"
	done
	for name in right hedged wrong missing; do
		totals+=", ${TALLY[$name]-0} $name"
	done
	for name in reason message line; do
		[[ ! -v TALLY[$name-stated] ]] ||
			totals+="; $name ${TALLY[$name]-0} of ${TALLY[$name-stated]}"
	done
	echo "${#CASES[@]} cases:${totals#,}"
}

# assert_all_right FILE: in what score_cases printed, each origin, reason and message is right.
assert_all_right() {
	assert_eq "$(grep -E '^(hedged|wrong|missing) |; lacks ' "$1")" '' 'the answers that fall short'
	assert_eq "${TALLY[right]-0}" "${#CASES[@]}" 'right answers'
}
