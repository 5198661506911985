# SPDX-License-Identifier: GPL-2.0
# description: an answer that a loss has touched says so in its first line, with the cause and the remedy

load
load_fixture kswhy
WHY=(why kswhy_entry -i 'kswhy_*')

# doubts CAUSE FIRST-LINE NOTE: the answer in "out", and that of run.ks as JSON, have only this loss.
doubts() {
	assert_match "$(head -n 1 out)" "^uncertain, as $2"
	assert_eq "$(grep -c '^note: .*; \(raise\|leave\|copy\)' out)" 1 'the notes with a remedy'
	assert_grep "^note: $3" out
	kretstack report run.ks --view why -f json >objects
	assert_jq "map(select(.type == \"why\" or .type == \"losses\"))[0] |
		.uncertain and [.losses[].cause] == [\"$1\"]" objects
}

kretstack "${WHY[@]}" --record whole.ks -- "${SCENARIOS[@]}" plain >out
assert_no_grep 'uncertain|^note' out
head -c -8 whole.ks >run.ks
kretstack report run.ks --view why >out
doubts cut_recording 'the recording is cut: ' 'the recording is cut short'

kretstack why kswhy_entry -i kswhy_descend --maxactive 1 --record run.ks -- \
	"${SCENARIOS[@]}" recursive >out
doubts instances 'calls were missed: kswhy_entry failed with ELOOP' '2 calls were missed, .*; raise --maxactive$'
assert_no_grep 'tree was full' out

kretstack "${WHY[@]}" --stacks 1 --record run.ks -- "${SCENARIOS[@]}" plain >out
doubts stacks 'stacks were lost: kswhy_entry failed with EIO' '.*; raise --stacks$'

kretstack "${WHY[@]}" --tree-size 4K --record run.ks -- "${SCENARIOS[@]}" crowded >out 2>err
doubts tree_size 'a tree was cut: no failure that matters was seen' '1 tree was cut.*; raise --tree-size$'
assert_no_grep 'none failed|nothing failed' err

start "${WHY[@]}" --buffer 8K --record run.ks
kill -STOP "$tool"
for _ in {1..300}; do echo tail >/sys/module/kswhy/parameters/run; done
kill -CONT "$tool"
finish
doubts buffer 'calls were dropped: kswhy_entry failed with EPIPE' '[0-9]+ calls were dropped, .*; raise --buffer'

if has_ftrace_switch; then
	# shellcheck disable=SC2016
	kretstack "${WHY[@]}" --record run.ks -- sh -c 'echo 0 >$0; "$@"; sleep 0.3; echo 1 >$0' \
		/proc/sys/kernel/ftrace_enabled "${SCENARIOS[@]}" plain >out
	doubts probes_off 'probes were switched off: no failure' 'calls went unseen'
fi
