// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/words.h"
#include "strays.h"

/* A line without an errno is compared with only so many of the latest attempts. */
#define RECENT_ATTEMPTS	32
#define MAX_FAILED	256
/* A fact of a recording must hold it. */
#define EVIDENCE_MOST	3000

/* How well a line fits an attempt. Of those that fit best, the latest is taken. */
enum fit {
	FIT_NONE,
	FIT_BASE_NAME,
	FIT_NAME,
	FIT_ERRNO_BY_CHANCE,		/* the errno, of a call that the program need not have heard of */
	FIT_ERRNO,
	FIT_ERRNO_AND_NAME,		/* or what the kernel said */
};

static bool is_same_search(const struct failure *before, const struct failure *failure)
{
	return before && before != failure && before->names.count && failure->names.count &&
	       !strcmp(basename(before->names.items[0]), basename(failure->names.items[0]));
}

/* Tidying up after a failure often finds that there is nothing to tidy. */
static bool tidies_after(const struct process *process, const struct failure *failure)
{
	bool is_gone = failure->error == ENOENT || failure->error == EBADF || failure->error == ESRCH;

	return is_gone && failure_purpose(failure) == PURPOSE_TIDY && process->last.time_ns &&
	       process->last.sense != SENSE_ABSENT && process->looked_ns <= process->last.time_ns;
}

static bool was_signalled_in(const struct process *process, const struct tree *tree)
{
	const struct signal_sent *last = last_signal(process);

	return last && last->time_ns > tree_root(tree)->entry_ns && last->sender.tid == tree->task.tid &&
	       last->sender.context == KS_CONTEXT_TASK;
}

static struct attempt attempt_of(struct history *history, struct process *process,
				 const struct failure *failure, const struct tree *tree)
{
	const struct node *root = tree_root(tree);
	uint64_t first_ns = (uintptr_t)map_get(&process->failed, failure->likeness);
	const uint64_t *arguments = root->bytes;

	if (!first_ns && process->failed.count < MAX_FAILED)
		map_put(&process->failed, failure->likeness, (void *)(uintptr_t)(root->return_ns ?: 1));
	return (struct attempt){
		.key = failure->key,
		.time_ns = root->return_ns,
		.begun_ns = root->entry_ns,
		.operation = operation_of(failure->call, root->probe->nr_args ? *arguments : 0),
		.pid = tree->task.pid,
		.error = failure_errno(failure),
		.sense = failure_sense(failure),
		.hidden = failure->hidden,
		.replied = failure_is_in_request(failure) && failure->handed_on,
		.survived = first_ns && process->acted_ns > first_ns && !history->is_one_process,
		.in_search = is_same_search(attempt_failure(history, &process->last), failure),
	};
}

void ties_add_attempt(struct history *history, struct failure *failure, const struct tree *tree)
{
	struct process *process = history_process(history, &tree->task);
	enum purpose purpose = failure_purpose(failure);
	struct attempt attempt;

	if (tree->is_implied && (failure->form != FAILED_CALL || failure->handed_on))
		strays_add(process, attempt_of(history, process, failure, tree));
	if (tree->is_implied)
		return;
	/* What stays in the kernel cannot be what a program ends of. */
	if (failure->hidden && purpose != PURPOSE_REQUEST && !(purpose == PURPOSE_ACT && failure->handed_on))
		return;
	attempt = attempt_of(history, process, failure, tree);
	if (failure->form == FAILED_FAULT || (!failure->hidden && was_signalled_in(process, tree)))
		process->last_fatal = attempt;
	if (failure->form == FAILED_FAULT)
		return;

	history->attempts[history->nr_attempts++ % MAX_ATTEMPTS] = attempt;
	process->has_just_spoken = false;
	if (attempt.sense == SENSE_REPLY)
		return;
	/* The failures in one call come outermost first. */
	if (attempt.hidden ? attempt.replied && process->last_refusal.time_ns != attempt.time_ns :
			     attempt.sense == SENSE_REFUSAL)
		process->last_refusal = attempt;
	if (attempt.hidden)
		return;
	failure->suspect |= attempt.sense == SENSE_REFUSAL && failure->form != FAILED_SHORT;
	if (!tidies_after(process, failure)) {
		process->last = attempt;
		process->last_is_followed_by_line = false;
	}
}

/* Visits the attempts that a line may speak of, the latest first. */
struct listing {
	const struct history *history;
	const struct process *speaker;
	bool has_errno;
	uint64_t passed;
	size_t given;

	const struct attempt *attempt;
	const struct process *process;	/* whose it is */
	struct failure *failure;
};

/* A parent reports for a child that could not start its program, as runc and Python do. */
static bool next_attempt(struct listing *listing)
{
	const struct history *history = listing->history;

	while (listing->passed < min_u64(history->nr_attempts, MAX_ATTEMPTS) &&
	       (listing->has_errno || listing->given < RECENT_ATTEMPTS)) {
		listing->attempt = &history->attempts[(history->nr_attempts - ++listing->passed) % MAX_ATTEMPTS];
		if (!listing->has_errno && listing->attempt->pid != listing->speaker->task.pid &&
		    !history->is_one_process)
			continue;
		listing->given++;
		listing->process = history_find(history, listing->attempt->pid);
		listing->failure = attempt_failure(history, listing->attempt);
		if (listing->failure && listing->process &&
		    listing->attempt->time_ns >= listing->process->program_ns &&
		    listing->attempt->time_ns >= listing->process->born_ns &&
		    history_descends(history, listing->process, listing->speaker))
			return true;
	}
	return false;
}

/* The string of the failure that @line has, or its last part; or NULL. */
static const char *name_in(const char *line, const struct listing *listing, bool *is_whole)
{
	const struct failure *failure = listing->failure;
	const char *part = NULL;

	for (size_t i = 0; i < failure->names.count; i++) {
		const char *name = failure->names.items[i];

		*is_whole = text_has_name(line, name);
		if (*is_whole)
			return name;
		/* A program prints its own name all the time. */
		if (!part && text_has_name(line, basename(name)) &&
		    strcmp(basename(name), listing->speaker->task.comm) != 0)
			part = basename(name);
	}
	return part;
}

static const char *message_in(const char *line, const struct failure *failure)
{
	for (size_t i = 0; i < failure->messages.count; i++)
		if (strstr(line, failure->messages.items[i]))
			return failure->messages.items[i];
	return NULL;
}

char *ties_evidence(struct history *history, const struct process *process, const char *line)
{
	struct errnos errnos = errnos_in(&history->errno_texts, line);
	struct listing listing = { .history = history, .speaker = process, .has_errno = errnos.count };
	struct strings parts = {};
	char *evidence;
	bool is_whole;

	for (size_t i = 0; i < errnos.count; i++)
		strings_add(&parts, strerrorname_np(errnos.items[i]));
	while (*line && next_attempt(&listing)) {
		const char *name = name_in(line, &listing, &is_whole);
		const char *message = message_in(line, listing.failure);

		if (name)
			strings_add_once(&parts, name);
		if (message)
			strings_add_once(&parts, message);
	}
	evidence = strings_join(&parts, "\t");
	evidence[strnlen(evidence, EVIDENCE_MOST)] = '\0';
	strings_free(&parts);
	return evidence;
}

static bool was_retried(const struct process *process, const struct attempt *attempt)
{
	return (uintptr_t)map_get(&process->succeeded, attempt->operation) > attempt->time_ns;
}

/* The line has the attempt's errno, but nothing else of it. */
static enum fit fit_of_errno(const struct listing *listing)
{
	const struct attempt *attempt = listing->attempt;
	const struct process *process = listing->process;
	bool acted = process->acted_ns > attempt->time_ns, looked = process->looked_ns > attempt->time_ns;

	if (attempt->hidden) {
		if (attempt->replied)
			return FIT_ERRNO;
		return acted || attempt->error == ENOENT ? FIT_NONE : FIT_ERRNO_BY_CHANCE;
	}
	/* Every program has missed some file. */
	if (attempt->sense == SENSE_ABSENT)
		return looked || attempt->in_search ? FIT_NONE : FIT_ERRNO;
	if (attempt->sense == SENSE_REPLY)
		return acted ? FIT_NONE : looked ? FIT_ERRNO_BY_CHANCE : FIT_ERRNO;
	if (acted && was_retried(process, attempt))
		return attempt->survived && attempt->sense != SENSE_REFUSAL ? FIT_NONE : FIT_ERRNO_BY_CHANCE;
	return FIT_ERRNO;
}

static enum fit fit_of(const struct listing *listing, const char *line, const struct errnos *errnos)
{
	const struct attempt *attempt = listing->attempt;
	bool is_whole = false, has_name = name_in(line, listing, &is_whole);

	if (message_in(line, listing->failure))
		return FIT_ERRNO_AND_NAME;
	if (errnos_have(errnos, attempt->error)) {
		if (has_name && !attempt->hidden && attempt->sense != SENSE_REPLY)
			return FIT_ERRNO_AND_NAME;
		return fit_of_errno(listing);
	}
	/* A path is printed for many reasons, so the failure must be fresh and the line have no other errno. */
	if (!has_name || errnos->count || attempt->hidden || attempt->sense == SENSE_REPLY ||
	    attempt->survived || listing->process->acted_ns > attempt->time_ns ||
	    (attempt->in_search && was_retried(listing->process, attempt)))
		return FIT_NONE;
	return is_whole ? FIT_NAME : FIT_BASE_NAME;
}

/* Whether the attempt in @listing, which is the earlier, is to be taken for one that fits as well. */
static bool comes_before(const struct listing *listing, enum fit fit, const struct attempt *later)
{
	const struct failure *look = attempt_failure(listing->history, later);

	/* The failures in one call come outermost first. */
	if (listing->attempt->time_ns == later->time_ns)
		return true;
	/* A program looks at what it has just failed to do, to word its message. */
	return fit != FIT_ERRNO && fit != FIT_ERRNO_BY_CHANCE && failure_purpose(look) == PURPOSE_LOOK &&
	       failure_purpose(listing->failure) == PURPOSE_ACT && listing->attempt->pid == later->pid &&
	       listing->process->acted_ns <= listing->attempt->time_ns;
}

static struct complaint complaint_in(struct history *history, const struct process *process,
				     const char *line, const struct errnos *errnos)
{
	static const enum tie ties[] = {
		[FIT_BASE_NAME] = TIE_BASE_NAME, [FIT_NAME] = TIE_NAME, [FIT_ERRNO_BY_CHANCE] = TIE_ERRNO,
		[FIT_ERRNO] = TIE_ERRNO, [FIT_ERRNO_AND_NAME] = TIE_REPORT,
	};
	struct listing listing = { .history = history, .speaker = process, .has_errno = errnos->count };
	struct complaint complaint = {};
	enum fit best = FIT_NONE;

	while (*line && next_attempt(&listing)) {
		enum fit fit = fit_of(&listing, line, errnos);

		if (fit < best || !fit || (fit == best && !comes_before(&listing, fit, &complaint.attempt)))
			continue;
		best = fit;
		complaint = (struct complaint){ .attempt = *listing.attempt, .tie = ties[fit],
						.doubtful = fit == FIT_ERRNO_BY_CHANCE };
	}
	return complaint;
}

void ties_hear(struct history *history, struct process *process, const char *line, uint64_t time_ns,
	       bool visible)
{
	struct errnos errnos = errnos_in(&history->errno_texts, line);
	struct complaint new = complaint_in(history, process, line, &errnos), *old = &process->complaint;
	struct failure *failure = attempt_failure(history, &new.attempt);

	process->printed_ns = time_ns;
	if (!process->last_is_followed_by_line)
		process->looked_before_line = process->looked_ns > process->last.time_ns;
	process->last_is_followed_by_line = true;
	if (errnos.count) {
		process->errnos = errnos;
		process->errnos_ns = time_ns;
		process->errnos_are_visible = visible;
	}
	if (errnos.count && !new.tie)
		process->other_errno_ns = time_ns;

	/* A line that only has a name does not replace a better one, unless it is of a new failure. */
	if (new.tie && (new.tie >= TIE_ERRNO || new.tie >= old->tie || new.attempt.time_ns > old->time_ns)) {
		new.time_ns = time_ns;
		new.visible = visible;
		*old = new;
		failure->reported = true;
		failure->suspect |= new.tie >= TIE_NAME;
	} else if (old->tie && time_ns > old->time_ns && (!new.tie || process->looked_ns > old->time_ns)) {
		/* A shell can go from a warning to its own error with no system call in between. */
		old->superseded = true;
	}
}

static struct tied tie_by_complaint(const struct history *history, const struct process *process)
{
	const struct complaint *complaint = &process->complaint;
	struct tied tied = { complaint->tie, attempt_failure(history, &complaint->attempt),
			     complaint->time_ns, complaint->visible, NULL };
	bool went_on = process->acted_ns > complaint->time_ns;

	if (!tied.failure || (tied.tie == TIE_BASE_NAME && process->looked_ns > complaint->time_ns &&
			      (went_on || complaint->superseded)))
		return (struct tied){};
	if (complaint->doubtful)
		tied.doubt = "printed that errno, but may have had it from elsewhere";
	else if (tied.tie == TIE_BASE_NAME && process->last_refusal.time_ns > complaint->attempt.time_ns)
		tied.doubt = "was refused something else after it";
	/* A device or a peer that fails is no mere warning, and dd(1) always prints its figures last. */
	else if ((complaint->superseded && !tied.failure->tree->nr_joints) ||
		 process->other_errno_ns > complaint->time_ns)
		tied.doubt = "reported it, but printed more afterwards";
	else if (went_on)
		tied.doubt = "reported it, but went on with other work";
	return tied;
}

static bool may_be_last_word(const struct process *process, const struct attempt *attempt)
{
	return attempt->time_ns && process->acted_ns <= attempt->time_ns &&
	       process->other_errno_ns < attempt->time_ns;
}

static struct tied tie_by_position(const struct history *history, const struct process *process)
{
	const struct attempt *last = &process->last, *refusal = &process->last_refusal;
	struct tied tied = { TIE_LAST_ACT, attempt_failure(history, last), last->time_ns, false, NULL };
	bool spoke = process->last_is_followed_by_line;
	bool looked = spoke ? process->looked_before_line : process->looked_ns > last->time_ns;
	/* A program that asks the same question again and again learns where a list ends from an errno. */
	bool ends_list = tied.failure && last->sense == SENSE_OTHER && failure_purpose(tied.failure) == PURPOSE_LOOK &&
			 !tied.failure->names.count && map_get(&process->succeeded, last->operation);

	if (tied.failure && may_be_last_word(process, last) && !last->survived && !ends_list) {
		bool given = failure_is_on_command_line(history->failures, tied.failure);

		/* A complaint about a missing file would name it, and the C library searches in vain. */
		if (!looked && (last->sense != SENSE_ABSENT || given || (!spoke && !last->in_search)) &&
		    !(tied.failure->form == FAILED_SHORT && was_retried(process, last))) {
			/* Programs ignore many errnos, such as EEXIST, on the way to an error of their own. */
			if (spoke && last->sense != SENSE_REFUSAL)
				tied.doubt = "printed something that does not mention it";
			return tied;
		}
		tied.doubt = "did little after it, but did not report it";
		if (given && !spoke && !was_retried(process, last))
			return tied;
	}
	tied = (struct tied){ TIE_LAST_REFUSAL, attempt_failure(history, refusal), refusal->time_ns, false,
			      "did little after it, but did not report it" };
	if (!tied.failure || !may_be_last_word(process, refusal) || refusal->survived ||
	    (tied.failure->form == FAILED_SHORT && was_retried(process, refusal)))
		return (struct tied){};
	return tied;
}

static struct tied tie_to_call(const struct history *history, const struct process *process)
{
	struct tied told = tie_by_complaint(history, process), last;

	/* Without records of processes, it is not known what followed a failure. */
	if (history->is_one_process || (told.tie && !told.doubt))
		return told;
	last = tie_by_position(history, process);
	if (!told.tie)
		return last;
	if (!last.tie || last.time_ns <= told.time_ns)
		return told;
	if (process->acted_ns > told.time_ns)
		return last;
	/* With no work between them, the later may be a part of giving up, such as a look for a log. */
	last.doubt = last.doubt ?: "had just reported another failure";
	return failure_sense(last.failure) == SENSE_ABSENT ? told : last;
}

struct tied ties_find(const struct history *history, const struct process *process)
{
	struct tied own = tie_to_call(history, process), stray = strays_tie(history, process);

	if (!own.tie || !stray.tie)
		return own.tie ? own : stray;
	if (own.failure->tree->nr_joints)
		return own;
	/* A call that only gave up waiting says less than what it waited for. */
	if (errno_ends_wait(own.failure->error))
		return stray;
	/* The errno that it printed was that of the later of the two. */
	if (own.tie == TIE_ERRNO && stray.tie == TIE_ERRNO)
		return own.failure->last_ns > stray.failure->last_ns ? own : stray;
	if (own.tie >= TIE_NAME && !own.doubt)
		return own;
	return own.time_ns > stray.time_ns && failure_sense(own.failure) != SENSE_ABSENT &&
	       stray.tie != TIE_ERRNO ? own : stray;
}
