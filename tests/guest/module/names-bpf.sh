# SPDX-License-Identifier: GPL-2.0
# description: a frame in BPF code is an address, and never gets the name of a later program
# needs: CONFIG_BPF_JIT CONFIG_BPF_EVENTS

is_gone() { ! grep -q "bpf_prog_.*_$1" /proc/kallsyms; }

load probes=bpf_get_current_comm
bpfcall first task_rename cat "$KS/trace" >early
control stop
wait_until is_gone first
bpfcall second task_rename cat "$KS/trace" >late

assert_no_grep second late
assert_eq "$(<late)" "$(<early)" 'the trace, read again'
read_records late
assert_match "${stacks[0]}" '^bpf_get_current_comm 0xffff[0-9a-f]+ bpf_trace_run2 '
