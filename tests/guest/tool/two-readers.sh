# SPDX-License-Identifier: GPL-2.0
# description: two readers of one function each get their own calls

load
load_fixture ksfix
kretstack trace ksfix_leaf --errors >failures 2>first &
first=$!
wait_until is_tracing "$first" first
start trace ksfix_leaf --args
scenario series value=-1 count=2
stop
assert_calls 'ksfix_leaf(value=-1) = -1 EPERM' 'ksfix_leaf(value=0) = 0'
scenario leaf value=-2
reader=$first
stop
mv failures out
assert_calls 'ksfix_leaf = -1 EPERM' 'ksfix_leaf = -2 ENOENT'
