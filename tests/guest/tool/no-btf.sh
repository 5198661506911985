# SPDX-License-Identifier: GPL-2.0
# description: without BTF a value is read as auto, and the tool says so

load
load_fixture ksfix
run=(sh -c "echo leaf value=-2 >$FIX/run")
hidden /sys/kernel/btf kretstack trace ksfix_leaf --args -- "${run[@]}" >out 2>err
assert_calls 'ksfix_leaf = -2 ENOENT'
said 'no prototype for ksfix_leaf, as there is no BTF for its module: its value is read as auto'
said 'give them with --arg-types'
hidden /sys/kernel/btf kretstack trace ksfix_leaf --arg-types long --ret u8 -- "${run[@]}" >out 2>err
assert_calls 'ksfix_leaf(-2) = 254'
never_said prototype
