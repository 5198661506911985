# SPDX-License-Identifier: GPL-2.0
# description: bpftrace counts right while every function is probed, and a killed client leaves nothing
# needs: smp slow own-boot icount debian-modules
# arch: x86_64
# programs: bpftrace
# timeout: 1800

# shellcheck source=tests/guest/shared/lib-everything.sh
. "$ROOT/tests/guest/shared/lib-everything.sh"

arm_everything comm=sh
beside_bpftrace
assert_eq "$(counter ksfix:ksfix_inner recorded)" 7
control 'del *'

nothing_armed() { [[ -z $(<"$TRACEFS/enabled_functions") ]]; }

kretstack count '*' >/dev/null 2>&1 &
wait_until grep -q '^vfs_read ' "$TRACEFS/enabled_functions"
kill -KILL $!
wait_until nothing_armed
assert_no_leaks
