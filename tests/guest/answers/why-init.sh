# SPDX-License-Identifier: GPL-2.0
# description: why finds where a module's init failed, in functions that are gone by then

load
assert_not kretstack why kswhy:kswhy_init -i 'kswhy:*' -f json -- insmod "$FIXTURES/kswhy.ko" fail=1 >out
assert_eq "$(paths out)" '1 kswhy_find_device=ENODEV kswhy_init=ENODEV'
assert_jq '.[] | select(.type == "why") | [.origin.stack[:3][].function] ==
	["kswhy_find_device", "kswhy_init", "do_one_initcall"]' out
