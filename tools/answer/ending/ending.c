// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "answer/failures/forms.h"
#include "ending.h"
#include "live/child.h"
#include "strays.h"

/* What timeout(1) exits with, and others after it. */
#define TIMED_OUT	124
/* How many processes a search visits at most. */
#define MAX_STEPS	1000
/* How long before the tool's own signal that of the command can have come. */
#define SAME_KEY_NS	(2 * NS_PER_S)

int process_status(const struct process *process)
{
	return WIFSIGNALED(process->status) ? SIGNAL_STATUS + WTERMSIG(process->status) :
					      WEXITSTATUS(process->status);
}

bool signal_is_raised(const struct signal_sent *signal, const struct process *process)
{
	const char *call = stack_syscall(signal->stack);

	return signal->sender.pid == process->task.pid && signal->about.code <= SI_USER && call &&
	       (strstr(call, "kill") || strstr(call, "sigqueue"));
}

static struct ending ending_at(const struct process *process, enum ending_kind kind,
			       enum certainty certainty)
{
	return (struct ending){ .kind = kind, .certainty = certainty, .trail = { process }, .nr_trail = 1 };
}

static void add_doubt(struct ending *ending, const struct process *process, const char *doubt)
{
	if (ending->certainty != CAUSE_SURE || !doubt)
		return;
	ending->certainty = CAUSE_PROBABLE;
	ending->doubter = process;
	ending->doubt = doubt;
}

static struct ending ending_of_tie(const struct process *process, enum ending_kind kind,
				   const struct tied *tied)
{
	struct ending ending = ending_at(process, kind, tied->tie ? CAUSE_SURE : CAUSE_UNKNOWN);

	ending.failure = tied->failure;
	ending.tie = tied->tie;
	add_doubt(&ending, process, tied->doubt);
	return ending;
}

/* The last one of that number before @end, which may be NULL. After a SIGKILL no other matters. */
static const struct signal_sent *find_signal(const struct process *process, uint32_t number,
					     const struct signal_sent *end)
{
	const struct signal_sent *found = NULL;

	for (size_t i = 0; i < process->nr_signals && &process->signals[i] != end; i++)
		if (process->signals[i].about.number == number && (!found || number != SIGKILL))
			found = &process->signals[i];
	return found;
}

static struct ending ending_of_signal(const struct history *history, const struct process *process,
				      const struct signal_sent *signal)
{
	struct ending ending = ending_at(process, ENDING_SIGNAL, CAUSE_SURE);
	struct failure *fatal = attempt_failure(history, &process->last_fatal);
	bool is_own = signal->sender.pid == process->task.pid && signal->sender.context == KS_CONTEXT_TASK;

	ending.signal = signal;
	/* A fault is reported once it has failed, and any other signal from inside the call. */
	if (fatal && is_own && fatal->form == FAILED_FAULT)
		ending.failure = fault_is_at(fatal, signal->about.address) ? fatal : NULL;
	else if (fatal && is_own && process->last_fatal.time_ns >= signal->time_ns)
		ending.failure = fatal;
	return ending;
}

/* A child, or a grandchild whose parent was still there, as under the init of a sandbox. */
static bool may_tell(const struct history *history, const struct process *child,
		     const struct process *process)
{
	if (child == process || !child->ended_ns || child->ended_ns > process->ended_ns || child->orphan)
		return false;
	for (int i = 0; i < MAX_TRAIL; i++) {
		child = history_find(history, child->parent);
		if (!child || child == process)
			return child;
		if (child->ended_ns && child->ended_ns <= process->ended_ns)
			return false;
	}
	return false;
}

static int latest_first(const void *left, const void *right)
{
	const struct process *a = *(struct process *const *)left, *b = *(struct process *const *)right;

	return compare_numbers(b->ended_ns, a->ended_ns) ?: compare_numbers(a->task.pid, b->task.pid);
}

/* The children that ended badly, in an array to free() that ends with NULL. */
static struct process **failed_children(const struct history *history, const struct process *process)
{
	struct map children = {};
	struct process **sorted;

	for_each_process(child, history)
		if (child->status && may_tell(history, child, process))
			map_put(&children, child->task.pid, child);
	sorted = map_sorted(&children, latest_first);
	map_free(&children, NULL);
	return sorted;
}

/* The search for the cause of one command's ending. */
struct search {
	const struct history *history;
	unsigned int steps_left;	/* it visits no more processes than this */
	unsigned int depth;
};

/* An ending, with when its evidence came and whether the user saw a complaint of it. */
struct lead {
	struct ending ending;
	uint64_t time_ns;
	bool visible;
	bool passed_on;			/* the parent is sure to have its status from it */
};

static struct lead explain_end(struct search *search, const struct process *process);

/* Returns false if nothing connects @child's status with that of @process. */
static bool follow_child(struct search *search, const struct process *process,
			 const struct process *child, struct lead *lead)
{
	bool same = process_status(child) == process_status(process), killed = WIFSIGNALED(child->status);
	bool ran_more = process->forked_ns > child->ended_ns;
	/* One that runs a program for each item, as xargs does, goes on and fails at the end. */
	bool repeats = process->same_runs_ns <= child->program_ns && process->last_run.pid != child->task.pid;
	bool is_common, went_on;

	/* A writer in a pipeline is killed as a matter of course. */
	if (!same && ((ran_more && !repeats) || (killed && WTERMSIG(child->status) == SIGPIPE)))
		return false;
	*lead = explain_end(search, child);
	lead->time_ns = child->ended_ns;
	/* Every other program exits with 1, and one that hides a complaint expects the failure. */
	is_common = process_status(child) == 1 && !lead->visible;
	/* Otherwise a wrapper may clean up after its child. One that prints may have a reason of its own. */
	went_on = ran_more || (is_common && process->acted_ns > child->ended_ns) ||
		  (process_status(child) == 1 && process->printed_ns > child->ended_ns);
	lead->passed_on = same && (killed || !went_on);
	if (lead->ending.nr_trail < MAX_TRAIL)
		lead->ending.trail[lead->ending.nr_trail++] = process;
	if (lead->passed_on)
		return true;

	if (ran_more && (is_common || (!same && !lead->visible)))
		return false;
	add_doubt(&lead->ending, process, same ? "went on with other work before it gave that status too" :
						 "then gave a status of its own");
	return lead->ending.certainty;
}

static struct lead follow_children(struct search *search, const struct process *process)
{
	struct process **children = failed_children(search->history, process);
	struct lead best = {}, lead;

	for (struct process **child = children; *child && !best.visible; child++) {
		if (best.ending.certainty && (best.ending.kind != ENDING_STATUS ||
					      process_status(*child) != process_status(process)))
			continue;
		/* The status is that of a later command, which failed at nothing, as grep does. */
		if (best.passed_on && !best.ending.certainty && best.ending.trail[0]->born_ns > (*child)->ended_ns)
			break;
		if (!follow_child(search, process, *child, &lead))
			continue;
		if (!best.ending.nr_trail) {
			best = lead;
		} else if (lead.ending.certainty &&
			   (lead.visible || (!best.ending.certainty && !best.passed_on))) {
			/* The later child failed in silence, as one that cleans up or ends a pipeline does. */
			best = lead;
			add_doubt(&best.ending, process, "had another child that failed later");
		}
	}
	free(children);
	return best;
}

/* The signal by which @process gave up waiting for a child, as timeout(1) does; or NULL. */
static const struct signal_sent *find_time_out(const struct history *history,
					       const struct process *process, const struct process **child)
{
	const struct signal_sent *alarm = find_signal(process, SIGALRM, NULL), *first = NULL;

	for_each_process(other, history) {
		for (size_t i = 0; other != process && other->parent == process->task.pid &&
				   i < other->nr_signals; i++) {
			const struct signal_sent *signal = &other->signals[i];
			bool passed_on = process_status(process) == SIGNAL_STATUS + (int)signal->about.number;

			if (signal->sender.pid != process->task.pid || signal->about.code > SI_USER ||
			    (first && first->time_ns < signal->time_ns))
				continue;
			if (process_status(process) == TIMED_OUT ||
			    (alarm && alarm->time_ns < signal->time_ns &&
			     (passed_on || process_status(process) == SIGNAL_STATUS + SIGKILL))) {
				first = signal;
				*child = other;
			}
		}
	}
	return first;
}

static struct ending ending_of_wait(const struct history *history, const struct process *top,
				    uint64_t time_ns)
{
	struct wait wait = wait_find(history, top, time_ns, true);
	struct ending ending = ending_at(wait.process, ENDING_STUCK, CAUSE_SURE);

	ending.wait = wait;
	ending.failure = strays_awaited(history, &wait);
	return ending;
}

/* One that it has caught and not survived: it exits in the handler, or with the signal's status. */
static struct lead follow_caught_signal(const struct history *history, const struct process *process)
{
	const struct signal_sent *last = last_signal(process);
	struct lead lead = {};
	uint32_t number;

	if (!last)
		return lead;
	number = last->about.number;
	lead = (struct lead){ ending_of_signal(history, process, last), last->time_ns, false, false };
	if (process_status(process) == SIGNAL_STATUS + (int)number && number < SIGNAL_STATUS) {
		if (process->forked_ns > last->time_ns && last->sender.pid == process->task.pid)
			add_doubt(&lead.ending, process, "went on with other work before it gave that status");
		return lead;
	}
	if (number < 1 || number > 64 || !(process->blocked >> (number - 1) & 1) ||
	    process->acted_ns > last->time_ns || number == SIGALRM)
		return (struct lead){};
	add_doubt(&lead.ending, process, "seems to have exited from its handler");
	return lead;
}

/* For a process that chose its own end: of its failure, its child and its signal, the latest counts. */
static struct lead explain_choice(struct search *search, const struct process *process)
{
	struct tied tied = ties_find(search->history, process);
	struct lead own = { ending_of_tie(process, ENDING_STATUS, &tied), tied.time_ns, tied.visible, false };
	struct lead child = follow_children(search, process);
	struct lead caught = follow_caught_signal(search->history, process);

	if (caught.ending.certainty && !child.passed_on &&
	    (caught.ending.certainty == CAUSE_SURE || (!tied.tie && !child.ending.certainty)))
		return caught;
	if (!child.ending.nr_trail)
		return own;
	if (!tied.tie || child.time_ns > own.time_ns)
		return child.ending.certainty || child.passed_on || !tied.tie ? child : own;
	/* What a parent does on hearing of a child's failure can fail too, and mean nothing. */
	if (child.ending.certainty && tied.tie < TIE_ERRNO) {
		if (child.passed_on)
			return child;
		add_doubt(&own.ending, process, "had a child that failed just before");
	}
	return own;
}

/* It has raised the signal itself: to pass on one that it caught or its child died of, or in abort(). */
static struct lead explain_raised(struct search *search, const struct process *process,
				  const struct signal_sent *signal)
{
	const struct signal_sent *before = signal;
	struct lead lead;
	struct tied tied;

	do
		before = find_signal(process, signal->about.number, before);
	while (before && signal_is_raised(before, process));
	if (before)
		return (struct lead){ .ending = ending_of_signal(search->history, process, before) };
	lead = follow_children(search, process);
	if (lead.passed_on)
		return lead;

	lead = (struct lead){ .ending = ending_at(process, ENDING_SIGNAL, CAUSE_SURE) };
	if (signal->about.number == SIGABRT) {
		tied = ties_find(search->history, process);
		lead = (struct lead){ ending_of_tie(process, ENDING_SIGNAL, &tied), 0, tied.visible, false };
	}
	lead.ending.signal = signal;
	/* The handler of a fault reports it, and aborts. */
	before = signal > process->signals ? signal - 1 : NULL;
	if (!lead.ending.certainty && before && before->about.address) {
		lead.ending = ending_of_signal(search->history, process, before);
		add_doubt(&lead.ending, process, "may have aborted for another reason");
	}
	return lead;
}

static struct lead explain_death(struct search *search, const struct process *process)
{
	const struct signal_sent *signal = find_signal(process, WTERMSIG(process->status), NULL);
	struct lead lead = { .ending = ending_at(process, ENDING_SIGNAL, CAUSE_UNKNOWN) };
	struct failure *fatal = attempt_failure(search->history, &process->last_fatal);

	/* Strict mode kills with no signal. */
	if (process->killed_call && (WTERMSIG(process->status) == SIGSYS || !signal)) {
		lead.ending = ending_at(process, ENDING_SECCOMP, CAUSE_SURE);
		lead.ending.failure = fatal && fatal->form == FAILED_SECCOMP ? fatal : NULL;
	} else if (signal && signal_is_raised(signal, process)) {
		lead = explain_raised(search, process, signal);
	} else if (signal) {
		lead.ending = ending_of_signal(search->history, process, signal);
	}
	return lead;
}

static struct lead explain_end(struct search *search, const struct process *process)
{
	struct lead lead = { .ending = ending_at(process, ENDING_STATUS, CAUSE_UNKNOWN) };
	const struct signal_sent *time_out;
	const struct process *child = NULL;

	if (!search->steps_left || search->depth == MAX_TRAIL)
		return lead;
	search->steps_left--;
	time_out = find_time_out(search->history, process, &child);
	if (time_out) {
		lead.ending = ending_of_wait(search->history, child, time_out->time_ns);
		lead.ending.signal = time_out;
		lead.ending.trail[lead.ending.nr_trail++] = process;
		return lead;
	}
	search->depth++;
	lead = WIFSIGNALED(process->status) ? explain_death(search, process) : explain_choice(search, process);
	search->depth--;
	return lead;
}

/* When the command was given up on; or 0. A key at the terminal signals it and the tool at once. */
static uint64_t given_up_at(const struct history *history, const struct process *top)
{
	for (size_t i = 0; history->interrupted_ns && i < top->nr_signals; i++) {
		const struct signal_sent *signal = &top->signals[i];
		uint32_t number = signal->about.number;

		if ((number == SIGINT || number == SIGTERM || number == SIGHUP) &&
		    signal->time_ns + SAME_KEY_NS > history->interrupted_ns)
			return signal->time_ns;
	}
	/* A recording without records of processes has no exit, even if there was one. */
	return top->ended_ns || history->is_one_process ? 0 : history->cut_ns;
}

/* What the kernel has complained of matters more than what a program has. */
static struct failure *most_notable(const struct failures *failures)
{
	struct failure *logged = NULL, *reported = NULL, *other = NULL, *unbound = NULL;

	for (struct failure *failure = failures->oldest; failure; failure = failure->newer) {
		struct failure **latest = failure->messages.count ? &logged : &other;

		if (failure->form == FAILED_UNBOUND)
			latest = &unbound;
		if (failure_is_notable(failure) && (!*latest || failure->last_ns > (*latest)->last_ns))
			*latest = failure;
		if (failure->reported && failure->suspect)
			reported = failure;
	}
	return logged ?: reported ?: other ?: unbound;
}

struct ending ending_find(struct history *history, int status)
{
	struct process *top = history_process(history, &(struct task){ .pid = history->top });
	struct search search = { .history = history, .steps_left = MAX_STEPS };
	uint64_t cut_ns = given_up_at(history, top);
	struct ending ending;

	if (cut_ns)
		return ending_of_wait(history, top, cut_ns);
	if (!top->ended_ns && status == NO_STATUS)
		return ending_at(top, ENDING_STUCK, CAUSE_UNKNOWN);
	if (!top->ended_ns) {
		top->ended_ns = INT64_MAX;
		top->status = W_EXITCODE(status & 0xff, 0);
	}
	if (!top->status) {
		ending = ending_at(top, ENDING_SUCCESS, CAUSE_SURE);
		ending.failure = most_notable(history->failures);
		return ending;
	}

	ending = explain_end(&search, top).ending;
	if (ending.kind == ENDING_SIGNAL && ending.signal &&
	    ending.signal->sender.pid != ending_process(&ending)->task.pid)
		ending.wait = wait_find(history, ending_process(&ending), ending.signal->time_ns, false);
	return ending;
}
