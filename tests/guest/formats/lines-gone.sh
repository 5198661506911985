# SPDX-License-Identifier: GPL-2.0
# description: the __init frames of a module that failed to load get their lines from its file

load
assert_status 1 kretstack record ksfail:ksfail_open -o calls.ks -- insmod "$FIXTURES/ksfail.ko"
expected="^ => ksfail_find.* at .*init_calls.h:$(line_of init_calls.h 'keep_frame(NAME(open)())')$"
kretstack report calls.ks -l --module-file "$FIXTURES/ksfail.ko" >text
assert_grep "$expected" text

assert_status 1 kretstack count ksfail:ksfail_open -l -- insmod "$FIXTURES/ksfail.ko" >text
assert_grep "$expected" text
