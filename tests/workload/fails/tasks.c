// SPDX-License-Identifier: GPL-2.0
/* Failures of processes, timers, BPF and perf. */
#include <linux/bpf.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "fails.h"

FAILURE(timer_signal, "timer_create")
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = 99 };
	timer_t timer;

	return timer_create(CLOCK_MONOTONIC, &event, &timer);
}

FAILURE(bpf_stack_map, "bpf")
{
	static union bpf_attr attr = {
		.map_type = BPF_MAP_TYPE_STACK_TRACE,
		.key_size = sizeof(uint32_t),
		.value_size = 128 * sizeof(uint64_t),
		.max_entries = 1,
	};

	return syscall(SYS_bpf, BPF_MAP_CREATE, &attr, sizeof(attr));
}

/* The program returns without having set its result. */
FAILURE(bpf_verifier, "bpf")
{
	static const struct bpf_insn program = { .code = BPF_JMP | BPF_EXIT };
	static union bpf_attr attr;

	attr.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	attr.insn_cnt = 1;
	attr.insns = (uintptr_t)&program;
	attr.license = (uintptr_t)"GPL";
	return syscall(SYS_bpf, BPF_PROG_LOAD, &attr, sizeof(attr));
}

FAILURE(perf_breakpoint, "perf_event_open")
{
	static uint64_t watched;
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.size = sizeof(attr),
		.bp_type = HW_BREAKPOINT_W,
		.bp_addr = (uintptr_t)&watched + 1,
		.bp_len = HW_BREAKPOINT_LEN_4,
	};

	return syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
}

FAILURE(prctl_unknown, "prctl")
{
	return prctl(9999, 0, 0, 0, 0);
}

FAILURE(pidfd_getfd, "pidfd_getfd")
{
	int init = must(syscall(SYS_pidfd_open, 1, 0));

	become_nobody();
	return syscall(SYS_pidfd_getfd, init, 0, 0);
}
