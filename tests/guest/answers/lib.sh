# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034

# A shell command that runs the scenarios of kswhy that are its arguments.
# shellcheck disable=SC2016
SCENARIOS=(sh -c 'for name; do echo "$name" >/sys/module/kswhy/parameters/run; done' sh)

# paths FILE: a line for each answer of why, "COUNT FUNCTION=OUTCOME...", from the origin up.
paths() {
	jq -r 'select(.type == "why") | "\(.count) " +
		([.path[] | "\(.function)=\(.outcome)"] | join(" "))' "$1"
}

# start ARG...: runs the tool in the background, into out and err, until it has armed.
start() {
	: >err
	kretstack "$@" >out 2>err &
	tool=$!
	wait_until grep -q 'kretstack: tracing' err
}

finish() {
	kill -INT "$tool"
	wait "$tool"
}
