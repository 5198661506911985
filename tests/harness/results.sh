# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the test runners share: reading a test's header, and printing results.

passed=0 failed=0
declare -A header

is_test() { [[ ! $1 =~ /lib([-_][^/]*)?\.sh$ ]]; }

# read_header FILE: fill header[] from the "# key: value" lines at the top of the test.
read_header() {
	local line pattern='^# ([a-z-]+): *(.*)$'
	local known='smp|slow|own-boot|icount|debian-modules|kmemleak|signing-key|fast|packages'

	header=()
	while read -r line && [[ $line == '#'* ]]; do
		[[ ! $line =~ $pattern ]] || header[${BASH_REMATCH[1]}]=${BASH_REMATCH[2]}
	done <"$1"
	[[ -n ${header[description]-} ]] || die "$1 has no '# description:' line"
	header[needs]=${header[needs]:+${header[needs]//,/ }}
	for line in ${header[needs]}; do
		[[ $line =~ ^($known|CONFIG_[A-Z0-9_]+)$ ]] || die "$1 needs '$line', which is unknown"
	done
}

needs() { [[ " ${header[needs]} " == *" $1 "* ]]; }

# report pass|fail SUITE NAME DETAIL
report() {
	if [[ $1 == pass ]]; then
		printf 'ok    %-7s %s (%s)\n' "${@:2}"
		passed=$((passed + 1))
	else
		printf 'FAIL  %-7s %s (%s)\n' "${@:2}"
		failed=$((failed + 1))
	fi
}

indent() { sed 's/^/      /'; }

# check SUITE NAME COMMAND...: report COMMAND as one test, with its output if it fails.
# As it runs in a condition, `set -e` does not hold within a COMMAND that is a function.
check() {
	local log=$BUILD/logs/$1-${2//[\/ ]/-}.log start=$SECONDS

	mkdir -p "$BUILD/logs"
	if "${@:3}" >"$log" 2>&1 </dev/null; then
		report pass "$1" "$2" "$((SECONDS - start)) s"
	else
		report fail "$1" "$2" "see $log"
		tail -n 60 "$log" | indent
	fi
}

summarise() {
	echo "$passed passed, $failed failed"
	((!failed))
}
