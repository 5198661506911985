# SPDX-License-Identifier: GPL-2.0
# description: stacks through BPF code are whole in processes, kernel threads and the idle task
# needs: CONFIG_BPF_JIT CONFIG_BPF_EVENTS

load probes=bpf_get_current_comm mode=count unwinder=verify
bpfcall switches sched_switch sleep 0.2
control stop

assert_no_grep '<incomplete>' "$KS/counts"
assert_grep '^ret_from_fork[^ ]*;kthread;.*;bpf_trace_run4;' "$KS/counts"
# The first CPU's idle task has frames in the kernel's init text, which has names too.
assert_grep '^[a-z_][^ ]*;start_kernel;.*;do_idle;.*;bpf_trace_run4;' "$KS/counts"
assert_grep 'nanosleep;.*;bpf_trace_run4;' "$KS/counts"
assert_stats bpf_get_current_comm unwind_mismatch=0
