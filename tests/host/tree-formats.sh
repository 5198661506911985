# SPDX-License-Identifier: GPL-2.0
# description: JSON, timelines and flame graphs of nested calls count each nanosecond once
# programs: jq xmllint

. "$ROOT/tests/host/lib-recordings.sh"

printf '%s\n' 'fsync 1 times=2' ' range 2' '  sync 4 tail=1' '   wait 8 times=3' ' put 16 value=-5' >calls
sketch --tree <calls >tree.ks
sketch --flat <calls >flat.ks

# A tail call leaves no frame of its caller, so only the tree can show that one.
assert_eq "$(kretstack report flat.ks -f folded --weight time)" "entry;fsync;sync;wait;ok 48000
entry;fsync;put;EIO 32000
entry;fsync;sync;ok 8000
entry;fsync;range;ok 4000
entry;fsync;ok 2000"
assert_eq "$(kretstack report tree.ks -f folded)" \
	"$(kretstack report flat.ks -f folded --weight time | sed 's/;sync/;range;sync/')"
assert_eq "$(kretstack report flat.ks flat.ks -f folded --weight time | tail -n 1)" 'entry;fsync;ok 4000'
for file in tree.ks flat.ks; do
	kretstack report $file -f svg --weight time -o graph.svg
	assert_eq "$(xpath 'string(//g[@data-row=0]/@data-weight)' graph.svg)" 94000
	kretstack report $file --view count -f json >counts
	assert_jq 'map(select(.function == "range") | [.total_ns, .self_ns]) == [[60000, 4000]]' counts
	kretstack report $file -f perfetto >timeline
	assert_jq '.[0].traceEvents | map(select(.ph == "X")) | length == 14 and
		(map(select(.cat == "failure"))[0] | [.name, .ts, .dur, .tid, .args.value]) ==
		["put = EIO", 1000031, 16, 7, -5]' timeline
done

kretstack report tree.ks -f json >trees
assert_jq 'length == 2 and (.[0] | .type == "tree" and .duration_ns == 47000 and .calls == 6 and
	([recurse(.children[]).self_ns] | add) == 47000 and
	(.children | map([.type, .function, .outcome])) ==
	[["return", "range", "ok"], ["return", "put", "EIO"]])' trees
kretstack report tree.ks -f json --max-depth 1 >trees
assert_jq '.[0].children[0] | .pruned and .children == [] and .self_ns == 2000' trees
assert_status 2 kretstack report tree.ks --view count -f perfetto

# So many calls wait for a caller that the older ones are merged.
printf '%s\n' 'other 1 times=20' 'outer 5' ' inner 1 times=300000' | sketch --flat >many.ks
assert_contains "$(kretstack report many.ks -f folded --weight time)" $'\nentry;outer;ok 5000'

# A real recording of format 2, which every later release must read.
kretstack report "$RECORDINGS/v2.ks" >out
assert_grep '^ +808\.491 us +496\.728 us  (\| ){4}ksfix_run_chain = -2 ENOENT ×3$' out
assert_grep '^  \*  23\.927 ms +23\.927 ms  (\| ){6}<asleep>$' out
