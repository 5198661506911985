# SPDX-License-Identifier: GPL-2.0
# description: a recording made while probes were switched off does not claim that nothing was lost
# programs: python3 jq

. "$ROOT/tests/host/lib-recordings.sh"
CHANNEL_FLAGS=4 synthesize host function caller >blind.ks
CHANNEL_FLAGS=0 synthesize host function caller >whole.ks
for view in trace count; do
	kretstack report whole.ks blind.ks --view $view -f json >out 2>err
	assert_grep 'warning: probes were switched off .* calls went unseen' err
	assert_grep 'an unknown number lost$' err
	assert_jq 'map(select(.type == "blind")) | length == 1' out
done
kretstack report whole.ks >out 2>err
assert_grep ' 0 lost$' err
assert_no_grep warning err
