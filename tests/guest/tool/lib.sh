# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Helpers for the tests of the tool, whose output goes to the files "out" and "err".

FIX=/sys/kernel/debug/ksfix

# scenario REQUEST...: have the fixture make its calls.
scenario() { echo "$*" >"$FIX/run"; }

# tool STATUS ARGUMENT...: run it to its end.
tool() {
	local status=0

	kretstack "${@:2}" >out 2>err || status=$?
	assert_eq "$status" "$1" "with '$(<err)', the status of 'kretstack ${*:2}'"
}

is_tracing() {
	[[ -e $2 && $(<"$2") == *'kretstack: tracing '* ]] && return
	[[ -d /proc/$1 ]] || [[ $(<"$2") == *'kretstack: tracing '* ]] || fail "it ended: $(<"$2")"
	return 1
}

# start ARGUMENT...: run it in the background, as $reader, and wait until it has armed.
start() {
	: >err
	kretstack "$@" >out 2>err &
	reader=$!
	wait_until is_tracing "$reader" err
}

# stop: press Ctrl-C.
stop() {
	kill -INT "$reader"
	wait "$reader" || fail "status $?: $(<err)"
}

said() { assert_contains "$(<err)" "$1" "standard error"; }
never_said() { assert_lacks "$(<err)" "$1" "standard error"; }

# calls: each record's "function(arguments) = value", one a line.
calls() { sed -nE 's/^[^ ].* [0-9]+\.[0-9]{6}: (.*) \([0-9.]+ us\)$/\1/p' out; }

# assert_calls CALL...
assert_calls() { assert_eq "$(calls)" "$(printf '%s\n' "$@")" "the calls"; }

# disarmed: neither kprobes nor ftrace is hooked into any function but the module's own decoys.
disarmed() {
	! grep -hv -e DISABLED -e ks_decoy_ /sys/kernel/debug/kprobes/list "$TRACEFS/enabled_functions" |
		grep -q .
}

no_probes() { [[ -z $(</sys/kernel/debug/kprobes/list) ]] && disarmed; }

# hidden DIRECTORY COMMAND...: run it with nothing in the directory.
hidden() {
	# shellcheck disable=SC2016
	unshare -m sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$@"
}
