# SPDX-License-Identifier: GPL-2.0
# description: trace-cmd records the events and reports readable frames
# programs: trace-cmd
# needs: slow
# timeout: 600

load probes=do_filp_open comm=opens
# trace-cmd records nothing if the command ends before its reading process has begun to wait.
# shellcheck disable=SC2016
trace-cmd record -e kretstack:kretstack_return -f 'retval < 0' \
	sh -c 'until pgrep -x -r S -P $PPID trace-cmd; do sleep 0.1; done; opens 3' >/dev/null
trace-cmd report >out
assert_lines 3 'func=do_filp_open .*retval=-2 ' out
assert_lines 3 '=> do_sys_openat2\+0x' out
