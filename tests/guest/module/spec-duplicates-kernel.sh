# SPDX-License-Identifier: GPL-2.0
# description: all the kernel's functions of one name are probed
# needs: debian-modules

load probes=type_show
assert_stats type_show "functions=$(grep -c ' [tT] type_show$' /proc/kallsyms)"
read -r _ </sys/bus/event_source/devices/software/type
read_records
assert_match "${results[*]}" '^type_show@0x[0-9a-f]{16} = 2$'
