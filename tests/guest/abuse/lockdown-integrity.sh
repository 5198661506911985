# SPDX-License-Identifier: GPL-2.0
# description: under integrity lockdown the read-only files, the device and the tool work
# needs: own-boot

start probes=ksfix_leaf,ksnext:ksnext_open
# Lockdown closes the fixture too.
exec 9>"$FIX/run"
echo integrity >/sys/kernel/security/lockdown
assert_not control stop 2>/dev/null

echo leaf value=-5 >&9
assert_results 'ksfix_leaf = -5 EIO'
assert_stats ksfix_leaf recorded=1
assert cat "$KS"/{stats_raw,counts,inflight,error_log} >/dev/null
assert read -rt 0 <"$KS/trace_pipe"
assert_contains "$(ksclient -f "$KS/trace_raw")" ' value=-5 '
echo 64 >/sys/module/kretstack/parameters/memory_mb
assert_stats channel memory_limit_kb=65536

assert_contains "$(ksclient 'add ksfix_inner' start '!echo chain value=6 >&9')" ' value=6 '
if [[ -x $TOOL ]]; then
	kretstack trace ksfix_inner -- sh -c 'echo chain value=7 >&9' >out
	assert_grep 'ksfix_inner.* = 7' out
fi
