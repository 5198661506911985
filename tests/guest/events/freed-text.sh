# SPDX-License-Identifier: GPL-2.0
# description: an event's frames keep their names after their module has gone

load probes=filp_open
echo 1 >"$TRACEFS/events/kretstack/kretstack_return/enable"
assert_not load_fixture ksfail 2>/dev/null
load_fixture ksnext
read_events
assert_whole "${stacks[0]}" 'filp_open ksfail_open ksfail_find ksfail_setup ksfail_init'
