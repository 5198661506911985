# SPDX-License-Identifier: GPL-2.0
# description: a module's failing init is traced from before insmod, with types from its file

load
tool 1 trace 'ksfail:*' -x ksfail_open -f json -- insmod "$FIXTURES/ksfail.ko"
said "its functions are taken from $FIXTURES/ksfail.ko"
assert_jq 'map(select(.type == "return")) | map([.function, .outcome]) ==
	[["ksfail_find", "ENOENT"], ["ksfail_setup", "ENOENT"], ["ksfail_init", "ENODEV"]] and
	(.[0].stack[:4] | map(.function))[0,1,3] != null and .[0].stack[1].function == "ksfail_setup"' out

# The names are read only once another module has taken the addresses.
start trace ksfail:ksfail_find --module-file "$FIXTURES/ksfail.ko"
kill -STOP "$reader"
assert_not load_fixture ksfail
load_fixture ksnext
kill -CONT "$reader"
stop
never_said prototype
assert_grep '^ => ksfail_setup\+0x[0-9a-f/x]+ \[ksfail\]$' out

tool 125 trace ksfail:ksfail_fnid -- insmod "$FIXTURES/ksfail.ko"
said 'did you mean ksfail_find'
