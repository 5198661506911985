# SPDX-License-Identifier: GPL-2.0
# description: each loss in a tree is put down to its own cause, and the remedy works

load
load_fixture ksfix
# shellcheck disable=SC2016
leaves=(sh -c 'echo leaf count=500 >"$0"' "$FIX/run")
tool 0 tree ksfix_repeat -i ksfix_leaf --tree-size 4K --record cut.ks -- "${leaves[@]}"
said 'dropped: their trees had grown to the most that one may take; raise --tree-size'
never_said --buffer
tool 0 report cut.ks
said 'dropped: their trees had grown to the most that one may take; raise --tree-size'
tool 0 tree ksfix_repeat -i ksfix_leaf --tree-size 4K --errors -- "${leaves[@]}"
said 'dropped: their trees were full; raise --tree-size'
tool 0 tree ksfix_repeat -i ksfix_leaf --tree-size 40K -- "${leaves[@]}"
said ' 0 lost'

start tree ksfix_outer -i ksfix_leaf --buffer 8K
kill -STOP "$reader"
scenario chain count=500
kill -CONT "$reader"
stop
said 'dropped: the buffer was full; raise --buffer'
never_said --tree-size

# A tree takes 4 KiB at least, and a cap this low leaves room for a few hundred.
echo 32 >/sys/module/kretstack/parameters/memory_mb
for size in 4K 8M; do
	start tree ksfix_outer -i ksfix_leaf --buffer 1M --tree-size $size
	kill -STOP "$reader"
	scenario chain count=5000
	kill -CONT "$reader"
	stop
	[[ $size == 8M ]] || said 'had taken all the memory for trees; raise --tree-size'
done
said ' 0 lost'
echo 0 >/sys/module/kretstack/parameters/memory_mb

tool 0 tree ksfix_outer -i ksfix_middle,ksfix_inner --stacks 1 -- sh -c "echo chain >$FIX/run"
said 'in trees have no call site: the table of stacks was full; raise --stacks'

deep=(tree ksfix_repeat -i 'ksfix_recurse,ksfix_leaf' -o /dev/null)
tool 0 "${deep[@]}" --maxactive 10 -- sh -c "echo depth frames=60 >$FIX/run"
said 'asleep or not, had more than 20 callees open at once; raise --maxactive'
tool 0 "${deep[@]}" --maxactive 30 -- sh -c "echo depth frames=60 >$FIX/run"
said ' 0 lost'
