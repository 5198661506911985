# SPDX-License-Identifier: GPL-2.0
# description: a module that frees all, also by RCU, in bulk or from a worker, has no leaks

load
kretstack leaks --module "$FIXTURES/ksleak.ko" --fail-on-leak -- \
	sh -c "insmod $FIXTURES/ksleak.ko && rmmod ksleak && ! insmod $FIXTURES/ksleak.ko fail=1" >out
assert_grep '^total: 0 of [1-9][0-9] outstanding$' out
assert_grep '^not watched: ' out
assert_grep '^verdict: clean$' out
assert_no_grep '=>' out
