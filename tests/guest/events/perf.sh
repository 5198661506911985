# SPDX-License-Identifier: GPL-2.0
# description: perf records the events and perf script shows their stacks
# programs: perf
# needs: slow fast
# timeout: 600

load probes=do_filp_open comm=opens
perf record -q -B -N --no-bpf-event -e kretstack:kretstack_return --filter 'retval < 0' -- opens 3
perf script >out
assert_lines 3 'func=do_filp_open .*retval=-2 ' out
assert_lines 3 '=> do_sys_openat2\+0x' out
