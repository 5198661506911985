# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What a trial of "kretstack fail" costs, beside the command's own run.

# busy_of VARIABLE COMMAND...: the time for which the guest is busy with it.
busy_of() {
	local before after

	busy_us before
	"${@:2}" >out 2>err || (($? == 4)) || fail "$(cat out err)"
	busy_us after
	printf -v "$1" %d $((after - before))
}

ten_times() { for _ in {1..10}; do "$@"; done; }

section_trials() {
	local command=(sh -c "insmod $FIXTURES/ksfault.ko && echo >/dev/ksfault; rmmod ksfault")
	local tool=(kretstack fail --module ksfault --may-crash) own few many

	wanted 'kretstack fail' || return 0
	heading 'A trial that loads a module, uses it and unloads it' 'busy, ms'
	busy_of few "${tool[@]}" --trials 1 -- "${command[@]}"
	busy_of own ten_times "${command[@]}"
	busy_of few "${tool[@]}" --trials 4 -- "${command[@]}"
	busy_of many "${tool[@]}" --trials 14 -- "${command[@]}"
	row 'the command alone' $((own / 10000))
	row 'kretstack fail' $(((many - few) / 10000))
	target 'a trial / (twice the command + 100 ms)' $(((many - few) / 10)) $((own / 5 + 100000)) '<=' 100
}
