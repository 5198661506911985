# SPDX-License-Identifier: GPL-2.0
# description: an address that another CPU gets before its release returns is that CPU's
# needs: smp

load
load_fixture ksleak snatch=1
parameters=/sys/module/ksleak/parameters
kretstack leaks ksleak_get --free ksleak_put,arg=2 --system-wide -f json -- \
	sh -c "echo 1 >$parameters/take; echo 1 >$parameters/give" >out
assert_jq 'map(select(.type == "leak") | [.count, .stack[1].function]) == [[1, "ksleak_snatch"]]' out
