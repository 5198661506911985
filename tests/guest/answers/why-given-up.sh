# SPDX-License-Identifier: GPL-2.0
# description: on Ctrl-C and at the end of -d, why gives the call that the command was stuck in
# needs: slow fast
# programs: script
# timeout: 600

load
exec 8>lock
flock 8
stuck='^flock-[0-9]+ was (still )?stuck in flock\(2\) for [0-9.]+ m?s'

mkfifo keys
SHELL=/bin/sh script -qfec "exec kretstack why -o answer -- sh -c 'flock lock true; echo on'" /dev/null \
	<keys >screen 8>&- &
exec 3>keys
WAIT=300 wait_until grep -q -- '-> FLOCK' /proc/locks
printf '\003' >&3
wait $! || true
assert_match "$(head -n 1 answer)" "$stuck"

kretstack why -d 5s -- flock lock true >answer 8>&- || true
assert_match "$(head -n 1 answer)" "$stuck"
assert_grep '^ => __do_sys_flock' answer
