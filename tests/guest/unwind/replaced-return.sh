# SPDX-License-Identifier: GPL-2.0
# description: an outer call's saved stack is used only while its return is still hooked

load probes=ksslot:ksslot_outer,ksslot:ksslot_inner
load_fixture ksslot
frames=$(sed -E 's/^ => ([^+ ]*).*/\1/; s/^.*: ksslot_inner = ([0-9]).*/call \1:/' "$KS/trace" | xargs)

assert_contains "$frames" 'call 1: ksslot_inner ksslot_outer ksslot_init do_one_initcall'
assert_contains "$frames" 'call 2: ksslot_inner ksslot_outer <incomplete>'
