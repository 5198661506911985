# SPDX-License-Identifier: GPL-2.0
# description: a module's load waits for a reader that gives its functions types, but not for long

start
ksclient 'set hold_ms=10000' 'member %s ksfix_leaf' 'add %s' start @read \
	"!insmod $FIXTURES/ksnext.ko && touch loaded &" @poll @read '!test ! -e loaded' \
	'member %s ksnext:ksnext_init' 'resume ksnext' @poll >out
assert_grep '^module ksnext$' out
assert_grep '^probe .*function=ksnext_init ' out
assert_lines 1 '^call ' out
wait_until test -e loaded
rmmod ksnext

# This reader never answers.
ksclient 'set hold_ms=100' 'add ksnext:ksnext_init' start "!insmod $FIXTURES/ksnext.ko" >out
assert_lines 1 '^call ' out
refused EINVAL 'set hold_ms=1' /dev/kretstack
