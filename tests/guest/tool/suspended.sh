# SPDX-License-Identifier: GPL-2.0
# description: a SIGCONT while the tool arms does not let the command run untraced

load
load_fixture ksfix
# The tool forks, and then blocks on this full pipe with a note that comes before arming.
mkfifo messages
exec {pipe}<>messages
head -c 65536 /dev/zero >&"$pipe"
kretstack trace ksfix_leaf ksfix_twin -- sh -c "echo leaf value=3 >$FIX/run; : >ran" >out 2>messages &
reader=$!
has_child() { child=$(pgrep -P "$reader"); }
wait_until has_child
for _ in {1..5}; do
	kill -CONT "$child" || break
	nap 0.2
done
assert_not test -e ran
head -c 65536 <&"$pipe" >/dev/null
wait "$reader"
assert_calls 'ksfix_leaf = 3'
