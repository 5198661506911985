# SPDX-License-Identifier: GPL-2.0
# description: a work item that a tree has queued begins a tree of its own, and the same item does not for another task

load
load_fixture kshand
cp "$(command -v hands)" chosen
cat >setup <<'END'
set tree_kb=256
member %inside __queue_work link=give.work=$arg3
member %inside process_one_work ret=void link=run.work=$arg2
member %inside kshand:kshand_send ret=s32
add %inside scope=callee tree=failures
add kshand:kshand_ioctl scope=root tree=failures comm=chosen ret=s64
start
END
# The worker may still be returning when the ioctl has.
ksclient @send=setup '!{ ./chosen work || hands work || hands work; } 2>/dev/null || sleep 1' >out

root=$(sed -n 's/^call id=\([0-9]*\) .* comm=chosen.*/\1/p' out)
assert_eq "$(grep -c '^call .* comm=kworker' out)" 1 "the workers' trees"
assert_grep "^link kinds=1 call=$root from=$root comm=chosen" out
assert_eq "$(grep -c '^node .* value=\(-121\|4294967175\) ' out)" 1 'the failures of kshand_send'

# shellcheck disable=SC2016
for link in 'give=$arg1' 'give.thing=$arg1' 'keep.work=1' 'hold.work=$arg1' 'take.wake=$arg1' 'take.bio=$retval' \
	'take.bio=$arg1:str' 'keep=1,keep=1,keep=1,keep=1,keep=1'; do
	ksclient "check vfs_read link=$link" >out || true
	assert_grep '^refusal .*(no step of a link|takes a number|at most 4 steps)' out
done

# With no memory for trees a link has nothing to do.
# shellcheck disable=SC2016
ksclient 'add vfs_read scope=callee link=watch=1,keep=1,give.work=$arg1' start '!cat /proc/version >/dev/null' >out
assert_no_grep '^call ' out
