# SPDX-License-Identifier: GPL-2.0
# description: a bpftrace script aggregates entries and returns under one key
# programs: bpftrace
# needs: slow fast CONFIG_BPF_EVENTS
# timeout: 600

load probes=do_filp_open comm=opens
# shellcheck disable=SC2016
bpftrace -c "$WORKLOADS/opens 3" -e '
	tracepoint:kretstack:kretstack_entry { @entered[args->stack_id] = count(); }
	tracepoint:kretstack:kretstack_return {
		@returned[args->stack_id] = count();
		@values[str(args->func), args->retval] = count();
		@callers[ksym(*(uint64 *)(args->frames + 8))] = count();
	}' >out
assert_match "$(<out)" '@entered\[([1-9][0-9]*)\]: 3'
assert_contains "$(<out)" "@returned[${BASH_REMATCH[1]}]: 3"
assert_contains "$(<out)" '@values[do_filp_open, -2]: 3'
assert_contains "$(<out)" '@callers[do_sys_openat2]: 3'
