# SPDX-License-Identifier: GPL-2.0
# description: bpftrace counts right while every function is probed, and a killed client leaves nothing
# needs: smp slow own-boot icount kmemleak
# programs: bpftrace
# timeout: 1800

# shellcheck source=tests/guest/shared/lib-everything.sh
. "$ROOT/tests/guest/shared/lib-everything.sh"

arm_everything comm=sh
beside_bpftrace
assert_eq "$(counter ksfix:ksfix_inner recorded)" 7
control 'del *'

nothing_armed() { ! read -r _ <"$TRACEFS/enabled_functions"; }
is_tracing() { [[ $(<err) == *'kretstack: tracing '* ]]; }

: >err
kretstack count '*' >/dev/null 2>err &
WAIT=600 wait_until is_tracing
kill -KILL $!
assert_status 137 wait $!
WAIT=600 wait_until nothing_armed
assert_no_leaks
