# SPDX-License-Identifier: GPL-2.0
# description: under confidentiality lockdown arming is refused, by name
# needs: own-boot

start
echo confidentiality >/sys/kernel/security/lockdown
ksclient 'add ksfix_leaf' 'add ksfix:*' 'check vfs_read' >out
assert_lines 3 '^refusal error=EACCES .*lockdown' out
assert_no_grep '^probe ' out
assert_kprobes 0
