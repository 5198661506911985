# SPDX-License-Identifier: GPL-2.0
# description: trace loads the module and shows a failing open as strace would, over its stack

offer_module
tool 1 trace do_sys_openat2 --args --errors -- cat /no/such/file
assert_grep '^cat-[0-9]+ \[[0-9]{3}\] [0-9]+\.[0-9]{6}: do_sys_openat2\(dfd=-100, filename="/no/such/file", how=0xfff[0-9a-f]{13}\) = -2 ENOENT \([0-9]+\.[0-9]{3} us\)$' out
assert_match "$(<out)" $'us\\)\n => do_sys_openat2\n => '"${SYS}_openat"'\+0x[0-9a-f]+/0x[0-9a-f]+'
said $'kretstack: tracing 1 function\n'
said ' 0 lost'
never_said warning
assert no_probes
