# SPDX-License-Identifier: GPL-2.0
# description: why names lockdown as what refused a call
# needs: slow fast own-boot
# timeout: 300

load
echo integrity >/sys/kernel/security/lockdown
assert_status 1 kretstack why -- head -c 1 /dev/mem >out
assert_match "$(head -n 1 out)" '^openat\(2\) failed with EPERM'
assert_grep '^  lockdown refused it' out
