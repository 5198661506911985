# SPDX-License-Identifier: GPL-2.0
# description: with 64 possible CPUs, small pools are charged what they take
# needs: debian-modules
# cpus: 64
# kernel-args: maxcpus=1
# shellcheck source=tests/guest/module/lib-memory.sh
. "$ROOT/tests/guest/module/lib-memory.sh"

assert_eq "$(</sys/devices/system/cpu/possible)" 0-63
start probes=ksfix_leaf
mark_memory
control 'add ksfix:* maxactive=16 unique=1'
# Only kernels with objpool keep something for each possible CPU.
control 'add ksfix_inner maxactive=8192'
assert_charged "$(stat_of 'ksfix:*' functions) small pools and a large one" 8000
