# SPDX-License-Identifier: GPL-2.0
# description: fail can skip a function of a module that each run loads afresh, with no warning from ftrace
# needs: slow debian-modules own-boot
# timeout: 300

load
assert_status 0 kretstack fail --module dm_zero --may-crash -f json -- \
	sh -c 'modprobe dm_zero; modprobe -r dm_zero dm_mod' >out 2>err
assert_jq 'any(.function == "dm_register_target" and .stack[0].module == "dm_mod" and .reached and .findings == [])' out
assert_not test -d /sys/module/dm_mod
