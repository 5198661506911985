# SPDX-License-Identifier: GPL-2.0
# description: a command is traced with its children and nothing else, and gives its status

load
load_fixture ksfix
mkfifo go finish
both() {
	(read -r _ <go && scenario leaf value=1 && echo >finish) &
	tool 7 trace ksfix_leaf "$@" -- \
		sh -c "echo >go; read x <finish; (echo leaf value=2 >$FIX/run); exit 7"
}
both
assert_calls 'ksfix_leaf = 2'
both --system-wide
assert_calls 'ksfix_leaf = 1' 'ksfix_leaf = 2'

# The search of PATH is the tool's work, and not the command's.
PATH=/no/such:$WORKLOADS:$PATH tool 0 trace do_filp_open --errors -- opens 1
assert_calls 'do_filp_open = -2 ENOENT'

tool 137 trace ksfix_leaf -- sh -c 'kill -9 $$'
tool 127 trace ksfix_leaf -- no-such-program
tool 126 trace ksfix_leaf -- /etc/passwd
tool 125 trace ksfix_leaf --cgroup /no/such -- touch ran
assert_not test -e ran
