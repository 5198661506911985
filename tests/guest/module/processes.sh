# SPDX-License-Identifier: GPL-2.0
# description: processes=1 reports the forks, exits and signals of the chosen tasks, and of no others

load
cp "$(command -v dash)" chosen
# The child is killed once it has said who it is. The other shell does the same, unwatched.
cat >script <<'END'
echo $$ >$1.parent
while :; do :; done &
echo $! >$1.child
kill -USR1 $!
wait $!
exit 7
END
ksclient 'add do_filp_open comm=chosen processes=1' start \
	'!./chosen script ours 2>/dev/null || dash script other 2>/dev/null || true' >out
parent=$(<ours.parent) child=$(<ours.child)

assert_grep "^process kind=0 other=$child .* pid=$parent " out
assert_grep "^process kind=1 .* pid=$parent .* comm=chosen" out
assert_grep "^process kind=3 other=$child .* signal=$(kill -l USR1) pid=$parent " out
assert_grep "^process kind=2 other=$parent value=$(kill -l USR1) pid=$child " out
assert_grep "^process kind=2 .* value=$((7 << 8)) pid=$parent " out
assert_no_grep "^process .* pid=($(<other.parent)|$(<other.child)) " out

ksclient 'add do_filp_open comm=chosen' start '!./chosen script ours 2>/dev/null || true' >out
assert_no_grep '^process ' out
