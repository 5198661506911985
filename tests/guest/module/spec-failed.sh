# SPDX-License-Identifier: GPL-2.0
# description: a spec that its module cannot satisfy fails with a reason, and the module loads

load probes=ksfix:nothing,ksfix:nothing_*
load_fixture ksfix
assert_grep '^ksfix:nothing state=failed .* reason="[^"]+"$' "$KS/stats"
assert_grep '^ksfix:nothing_\* state=failed .* reason="[^"]+"$' "$KS/stats"
refused ENOENT 'add ksfix:vfs_read'
assert_kprobes 0
