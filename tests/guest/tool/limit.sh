# SPDX-License-Identifier: GPL-2.0
# description: --limit and --duration end the tracing, and the command with it

load
load_fixture ksfix
tool 0 trace ksfix_leaf -n 2 -- sh -c "echo \$\$ >pid; echo series count=5 >$FIX/run; exec sleep 1000"
assert_calls 'ksfix_leaf = 0' 'ksfix_leaf = 1'
assert_not test -d "/proc/$(<pid)"
tool 0 trace ksfix_leaf -d 50ms
said '0 calls'
