# SPDX-License-Identifier: GPL-2.0
# description: a signed module takes its parameters under integrity lockdown, and not confidentiality
# needs: own-boot signing-key

build=$CACHE/kernels/$KERNEL/build
"$build/scripts/sign-file" sha512 "$build"/certs/signing_key.{pem,x509} "$MODULE" signed.ko

echo integrity >/sys/kernel/security/lockdown
insmod signed.ko probes=do_filp_open errors=ENOENT comm=opens
opens 3
assert_results 'do_filp_open = -2 ENOENT'{,,}
unload

echo confidentiality >/sys/kernel/security/lockdown
assert_not insmod signed.ko probes=do_filp_open 2>/dev/null
assert_contains "$(dmesg)" 'kretstack: kernel lockdown (confidentiality) forbids kprobes'
