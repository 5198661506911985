# SPDX-License-Identifier: GPL-2.0
# description: trace-cmd records the events and reports readable frames
# programs: trace-cmd
# needs: slow
# timeout: 600

load probes=do_filp_open comm=opens
trace-cmd record -e kretstack:kretstack_return -f 'retval < 0' opens 3 >/dev/null
trace-cmd report >out
assert_lines 3 'func=do_filp_open .*retval=-2 ' out
assert_lines 3 '=> do_sys_openat2\+0x' out
