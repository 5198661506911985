# SPDX-License-Identifier: GPL-2.0
# description: a tree has what the kernel logged, and put in an extended ACK or a mount's log
# programs: ip

load
load_fixture ksline
# said ROOT COMMAND
said() {
	ksclient 'set tree_kb=64' "add $1 scope=root tree=failures errors=all ret=void" start \
		"!{ $2; } 2>/dev/null || true" >out
	grep '^message ' out | cut -d' ' -f2- || true
}

# The roots are void and nothing else is probed, so only the message keeps these trees.
assert_eq "$(said ksline_tests 'echo 3 >/sys/module/ksline/parameters/tests')" \
	$'source=0 flags=0 text=ksline: three\nsource=0 flags=2 text= is bad'
assert_eq "$(said rtnetlink_rcv_msg 'ip route add 10.9.0.0/16 via 192.0.2.1')" \
	'source=1 flags=0 text=Nexthop has invalid gateway'
assert_eq "$(said "${SYS}_fsconfig" 'fails fsconfig-unknown')" \
	"source=2 flags=0 text=tmpfs: Unknown parameter 'bogus'"

# What is said outside a root is in no tree.
assert_eq "$(said ksline_no_jump 'cd /sys/module/ksline/parameters; echo 3 >tests; echo 7 >no_jump')" ''
