# SPDX-License-Identifier: GPL-2.0
# description: under lockdown, parameters arm probes or are refused by name
# needs: own-boot
# kernels: debug

# The stock kernels would want a signature, and this one does not check.
echo integrity >/sys/kernel/security/lockdown
load probes=do_filp_open comm=opens
opens 1
assert_results 'do_filp_open = -2 ENOENT'
unload

echo confidentiality >/sys/kernel/security/lockdown
assert_not load probes=do_filp_open 2>/dev/null
assert_match "$(dmesg)" 'kretstack: .*lockdown'
