# SPDX-License-Identifier: GPL-2.0
# description: no probe is left after kill -9, a closed pipe or a full disk

load
load_fixture ksfix
start trace ksfix_leaf
assert_not no_probes
kill -KILL "$reader"
wait_until no_probes

# No more calls come, so it is not a failed write that ends the reader.
: >err
(set -o pipefail && kretstack trace ksfix_leaf 2>err | head -n 1 >out) &
wait_until is_tracing $! err
scenario leaf value=5
wait $!
assert_calls 'ksfix_leaf = 5'
assert no_probes

tool 125 trace ksfix_leaf -o /dev/full -- sh -c "echo leaf >$FIX/run"
said 'cannot write to /dev/full: No space left on device'
assert no_probes
unload
