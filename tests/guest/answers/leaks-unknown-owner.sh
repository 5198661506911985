# SPDX-License-Identifier: GPL-2.0
# description: memory that may be the module's or the kernel's is listed, and makes the verdict unsure

load
load_fixture kslend
assert_status 4 kretstack leaks --module ksborrow --fail-on-leak -- \
	sh -c "insmod $FIXTURES/ksborrow.ko obscure=1 && rmmod ksborrow" >out
assert_grep ', 55 bytes, .* old, owner unknown$' out
assert_grep '^kslend_fill: 1 of 1 outstanding, 4096 bytes, .* old, owner unknown$' out
assert_grep "^note: 2 of these may be the kernel's own$" out
