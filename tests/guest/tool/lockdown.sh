# SPDX-License-Identifier: GPL-2.0
# description: the tool works under integrity lockdown, and names confidentiality as the cause
# needs: own-boot

load probes=do_filp_open errors=all
echo integrity >/sys/kernel/security/lockdown
tool 0 doctor
tool 0 trace "${SYS}_openat" --args -- "$WORKLOADS/opens" 1
assert_contains "$(calls)" 'filename="/no/such/file"'
tool 0 read --comm opens -d 1ms
assert_calls 'do_filp_open = -2 ENOENT'

echo confidentiality >/sys/kernel/security/lockdown
tool 1 trace vfs_read
said 'lockdown is at confidentiality'
tool 1 doctor
assert_grep '^FAIL +lockdown .*lockdown=integrity' out

unload
offer_module
tool 1 doctor
assert_grep '^FAIL +module +the kernel loads only signed modules .*mokutil' out
