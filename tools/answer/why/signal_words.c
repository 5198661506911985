// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "lib/memory.h"
#include "signal_words.h"

/* The gap that the kernel keeps below a stack. A frame that is larger is not taken for an overflow. */
#define STACK_GAP	MEGABYTE
#define CODE_SECCOMP	1

/* Senders in the kernel, by a part of the name of a function on their way. */
static const char *const senders[][2] = {
	{ "zap_pid_ns_processes", "as the first process of its pid namespace had ended" },
	{ "it_real_fn", "from the timer that it had set with alarm(2) or setitimer(2)" },
	{ "posix_timer_fn", "from a timer that it had set with timer_settime(2)" },
	{ "n_tty_receive", "from a key at its terminal" },
	{ "tty_hangup", "as its terminal had hung up" },
	{ "tty_vhangup", "as its terminal had hung up" },
	{ "disassociate_ctty", "as the leader of its terminal's session had ended" },
	{ "sysrq_", "from a SysRq key" },
};

char *signal_name(unsigned int number)
{
	const char *name = number < NSIG ? sigabbrev_np((int)number) : NULL;

	return name ? xasprintf("SIG%s", name) : xasprintf("signal %u", number);
}

static bool passes_through(const struct stack *stack, const char *part)
{
	for (size_t i = 0; stack && i < stack->nr_frames; i++)
		if (strstr(stack->frames[i].function ?: "", part))
			return true;
	return false;
}

static bool is_sending(const char *function)
{
	return function && !wrapped_syscall(function) &&
	       (strstr(function, "sig") || strstr(function, "kill_p") || strstr(function, "do_send_") ||
		strstr(function, "kill_something") || strstr(function, "do_tkill"));
}

size_t signal_first_frame(const struct stack *stack)
{
	size_t first = 0;

	while (first + 1 < stack->nr_frames && is_sending(stack->frames[first].function))
		first++;
	return first;
}

/* What follows @key in the last line that has it, up to a comma. To be freed; or NULL. */
static char *logged_value(const struct strings *log, const char *key)
{
	for (size_t i = log->count; i--;) {
		const char *at = strstr(log->items[i], key);

		if (at)
			return xstrndup(at + strlen(key), strcspn(at + strlen(key), ","));
	}
	return NULL;
}

static char *describe_oom(const struct signal_sent *signal, const struct strings *log,
			  struct obstacles *obstacles)
{
	char *cgroup, *limit;

	if (passes_through(signal->stack, "moom_callback"))
		return xstrdup(" from the OOM killer, which a SysRq key had called");
	if (!passes_through(signal->stack, "mem_cgroup_out_of_memory"))
		return xstrdup(" from the OOM killer, as the machine was out of memory");

	cgroup = logged_value(log, "oom_memcg=");
	limit = logged_value(log, ", limit ");
	if (cgroup && limit)
		obstacles_add(obstacles, OBSTACLE_LIMIT, "memory.max",
			      "it ran into memory.max of the cgroup %s, which is %llu (%llu KiB)", cgroup,
			      strtoull(limit, NULL, 10) * 1024, strtoull(limit, NULL, 10));
	else
		obstacles_add(obstacles, OBSTACLE_LIMIT, "memory.max",
			      "it ran into memory.max of its cgroup, or of one above it; the kernel's log has no report that says which");
	free(cgroup);
	free(limit);
	return xstrdup(" from the OOM killer, as its cgroup had reached its limit of memory");
}

/* Both limits are enforced from one timer, so the one that is set is taken. */
static char *describe_cpu_limit(const struct ks_rec_signal *about, struct obstacles *obstacles)
{
	static const unsigned int resources[] = { RLIMIT_CPU, RLIMIT_RTTIME };
	bool has_both = about->limits[RLIMIT_CPU].soft != RLIM_INFINITY &&
			about->limits[RLIMIT_RTTIME].soft != RLIM_INFINITY;

	for (size_t i = 0; i < ARRAY_SIZE(resources); i++)
		if (about->limits[resources[i]].soft != RLIM_INFINITY)
			obstacles_add_rlimit(obstacles, has_both ? OBSTACLE_POSSIBLE_LIMIT : OBSTACLE_LIMIT,
					     resources[i], &about->limits[resources[i]]);
	return xstrdup(", as it had used up its CPU time");
}

static char *describe_missing_mapping(const struct ks_rec_signal *about, struct obstacles *obstacles)
{
	uint64_t depth = about->stack_top - about->address, most = about->limits[RLIMIT_STACK].soft;

	if (about->address >= about->stack_top || most == RLIM_INFINITY || depth < most / 2 ||
	    depth > most + STACK_GAP)
		return xasprintf(": address %#" PRIx64 " has no mapping", (uint64_t)about->address);
	obstacles_add_rlimit(obstacles, OBSTACLE_LIMIT, RLIMIT_STACK, &about->limits[RLIMIT_STACK]);
	return xasprintf(": its stack overflowed, at address %#" PRIx64, (uint64_t)about->address);
}

/* Gives NULL if the CPU did not raise it. */
static char *describe_exception(const struct signal_sent *signal, struct obstacles *obstacles)
{
	const struct ks_rec_signal *about = &signal->about;
	uint64_t address = about->address;

	if (about->number == SIGSEGV && about->code == SI_KERNEL &&
	    passes_through(signal->stack, "general_protection"))
		return xstrdup(": a general protection fault, as from a wild pointer or a privileged instruction");
	if (about->code <= SI_USER || about->code >= SI_KERNEL)
		return NULL;
	switch (about->number) {
	case SIGSEGV:
		if (about->code == SEGV_MAPERR)
			return describe_missing_mapping(about, obstacles);
		return xasprintf(": the mapping at address %#" PRIx64 " does not allow that access", address);
	case SIGBUS:
		return xasprintf(": address %#" PRIx64 " %s", address,
				 about->code == BUS_ADRALN ? "is not aligned" : "could not be given a page");
	case SIGILL:
		return xasprintf(": the CPU refused the instruction at %#" PRIx64, address);
	case SIGFPE:
		return xasprintf(": %s at %#" PRIx64,
				 about->code == FPE_INTDIV ? "an integer division by zero, or one that overflowed," :
							     "an arithmetic error", address);
	case SIGSYS:
		return about->code == CODE_SECCOMP ? xstrdup(" from a seccomp filter") : NULL;
	default:
		return NULL;
	}
}

static char *describe_sender(const struct ending *ending)
{
	const struct signal_sent *signal = ending->signal;
	const struct task *sender = &signal->sender;
	const struct stack *stack = signal->stack;
	const char *call = stack_syscall(stack);
	const char *from = stack && stack->nr_frames ? stack->frames[signal_first_frame(stack)].function : NULL;

	if (signal_is_raised(signal, ending_process(ending)))
		return xasprintf(", which it sent itself with %s(2)%s", call,
				 signal->about.number == SIGABRT ? ", as abort() does" : "");
	if (sender->context != KS_CONTEXT_TASK || sender->pid == ending_process(ending)->task.pid)
		return xasprintf(", which the kernel sent from %s", from ?: "a place that is not known");
	if (passes_through(stack, "cgroup_kill"))
		return xasprintf(", which %s-%u sent by writing to cgroup.kill", sender->comm, sender->pid);
	if (passes_through(stack, "do_exit"))
		return xasprintf(", which the kernel sent as %s-%u ended%s", sender->comm, sender->pid,
				 signal->about.number == SIGHUP ? "" : ", for PR_SET_PDEATHSIG");
	if (call && signal->about.code <= SI_USER && (strstr(call, "kill") || strstr(call, "sig")))
		return xasprintf(", which %s-%u sent with %s(2)", sender->comm, sender->pid, call);
	return xasprintf(", which the kernel sent from %s, in %s-%u%s%s%s", from ?: "a place that is not known",
			 sender->comm, sender->pid, call ? "'s " : "", call ?: "", call ? "(2)" : "");
}

char *signal_origin(const struct ending *ending, const struct strings *log, struct obstacles *obstacles)
{
	const struct signal_sent *signal = ending->signal;
	uint32_t number = signal->about.number;
	char *text = describe_exception(signal, obstacles);

	if (text)
		return text;
	if (passes_through(signal->stack, "oom_kill") || passes_through(signal->stack, "out_of_memory"))
		return describe_oom(signal, log, obstacles);
	if ((number == SIGXCPU || number == SIGKILL) && signal->about.code == SI_KERNEL &&
	    passes_through(signal->stack, "posix_cpu_timers"))
		return describe_cpu_limit(&signal->about, obstacles);
	if (number == SIGPIPE && signal->sender.pid == ending_process(ending)->task.pid &&
	    !signal_is_raised(signal, ending_process(ending)))
		return xasprintf(", as it wrote to a %s whose reader had gone",
				 passes_through(signal->stack, "pipe_") ? "pipe" : "socket");
	if (number == SIGXFSZ && !signal_is_raised(signal, ending_process(ending)) &&
	    signal->sender.pid == ending_process(ending)->task.pid) {
		obstacles_add_rlimit(obstacles, OBSTACLE_LIMIT, RLIMIT_FSIZE, &signal->about.limits[RLIMIT_FSIZE]);
		return xstrdup(", as a file would have grown too large");
	}
	for (size_t i = 0; i < ARRAY_SIZE(senders); i++)
		if (passes_through(signal->stack, senders[i][0]))
			return xasprintf(", %s", senders[i][1]);
	return describe_sender(ending);
}
