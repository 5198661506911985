// SPDX-License-Identifier: GPL-2.0
/* Each piece of evidence has a weight, and a failure whose sum is above 0 is a likely one. */
#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "habits.h"
#include "rank.h"
#include "stream/identity.h"

enum weight {
	FOR_FAILING		= 10,
	FOR_ROUTINE		= -35,
	FOR_LIBC		= -10,
	FOR_PATH_NOT_PRINTED	= -15,	/* the text of an errno that many calls had says little */
	FOR_SURVIVED		= -18,	/* the command succeeded all the same */
	FOR_HIDDEN		= -25,
	FOR_HANDED_ON		= 20,
	FOR_REQUEST		= 15,
	FOR_MODULE		= 18,	/* a hidden one came through a module, such as a driver */
	FOR_MESSAGE		= 20,
	FOR_MESSAGE_PRINTED	= 50,
	FOR_ERRNO_PRINTED	= 45,
	FOR_NAME_PRINTED	= 30,
	FOR_BASE_NAME_PRINTED	= 10,
	FOR_SAME_LINE		= 20,
	FOR_NAME_GIVEN		= 10,
	FOR_LAST		= 8,
	FOR_OTHER_ERRNO_PRINTED	= -10,
};

struct evidence {
	const struct ending *ending;
	struct strings lines;
	locale_t locale;	/* the COMMAND's, or 0 */
	bool has_errno;		/* the output has the text of some errno */
	bool returned[KS_OUTCOME_NULL + 1];	/* some system call failed with it */
};

static bool is_name_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || byte == '-' || byte == '/';
}

/* A line starts with the name of the program that printed it, and that is no evidence. */
static bool has_name(const char *line, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = line; length && (at = strstr(at, name)); at++) {
		bool starts = at == line || !is_name_byte(at[-1]) || (at[-1] == '/' && *name != '/');

		if (starts && !is_name_byte(at[length]) &&
		    !(at[length] == '.' && isalnum((unsigned char)at[length + 1])) &&
		    !(at == line && at[length] == ':' && strchr(at + length + 1, ':')))
			return true;
	}
	return false;
}

static bool has_errno(const struct evidence *evidence, const char *line, int32_t error)
{
	const char *name = strerrorname_np(error), *text = strerrordesc_np(error);

	return name && (strcasestr(line, text) || has_name(line, name) ||
			(evidence->locale && strstr(line, strerror_l(error, evidence->locale))));
}

/* A search of the PATH fails for names whose last part is the program's own. */
static int weigh_names(const char *line, const struct failure *failure)
{
	const struct strings *names = &failure->names;
	int weight = 0;

	for (size_t i = 0; i < names->count; i++) {
		if (has_name(line, names->items[i]))
			return FOR_NAME_PRINTED;
		if (has_name(line, basename(names->items[i])) && !failure_is_routine(failure))
			weight = FOR_BASE_NAME_PRINTED;
	}
	return weight;
}

/* An errno that stayed in the kernel is not the one that was printed, if another came out. */
static bool may_be_known(const struct evidence *evidence, const struct failure *failure)
{
	return !failure->hidden || failure_is_in_request(failure) ||
	       !evidence->returned[failure_errno(failure)];
}

static int weigh_output(const struct evidence *evidence, const struct failure *failure, bool *named)
{
	int for_errno = 0, for_name = 0, for_line = 0, for_message = 0;

	for (size_t at = 0; at < evidence->lines.count; at++) {
		const char *line = evidence->lines.items[at];
		int names = weigh_names(line, failure);

		if (may_be_known(evidence, failure) &&
		    has_errno(evidence, line, failure_errno(failure))) {
			for_errno = FOR_ERRNO_PRINTED;
			for_line = names ? FOR_SAME_LINE : for_line;
		}
		if (names > for_name)
			for_name = names;
		for (size_t i = 0; i < failure->messages.count; i++)
			if (strstr(line, failure->messages.items[i]))
				for_message = FOR_MESSAGE_PRINTED;
	}
	*named |= for_name;
	if (evidence->has_errno && !for_errno)
		for_errno = FOR_OTHER_ERRNO_PRINTED;
	return for_errno + for_name + for_line + for_message;
}

static bool is_given(const struct strings *words, const struct strings *names)
{
	for (size_t i = 1; i < words->count; i++)
		if (strings_contain(names, words->items[i]))
			return true;
	return false;
}

/* Sets @named if the failure's strings are among the evidence. */
static int weigh(const struct evidence *evidence, struct failure *failure, bool *named)
{
	bool succeeded = !evidence->ending->status;
	int score = FOR_FAILING, printed;

	*named = is_given(&evidence->ending->words, &failure->names);
	score += *named ? FOR_NAME_GIVEN : 0;
	printed = weigh_output(evidence, failure, named);
	failure->printed = printed > 0;
	score += printed;
	score += failure_is_routine(failure) ? FOR_ROUTINE : 0;
	score += failure_is_from_libc(failure) && !*named ? FOR_LIBC : 0;
	if (failure_is_routine(failure) && failure->names.count && !*named && failure->printed) {
		score += FOR_PATH_NOT_PRINTED;
		failure->printed = false;
	}
	score += failure->messages.count ? FOR_MESSAGE : 0;
	if (failure->hidden) {
		score += FOR_HIDDEN;
		score += failure->handed_on && !succeeded ? FOR_HANDED_ON : 0;
		score += failure_is_in_request(failure) ? FOR_REQUEST : 0;
		score += failure_passes_module(failure) ? FOR_MODULE : 0;
	} else if (succeeded) {
		score += FOR_SURVIVED;
	}
	return score;
}

static int by_score(const void *left, const void *right)
{
	const struct failure *a = *(struct failure *const *)left, *b = *(struct failure *const *)right;

	if (a->score != b->score)
		return a->score < b->score ? 1 : -1;
	return compare_numbers(b->last_ns, a->last_ns);
}

static void split_lines(struct strings *lines, const char *text)
{
	while (text && *text) {
		char *line = xstrndup(text, strcspn(text, "\n"));

		strings_add(lines, line);
		text += strlen(line);
		text += !!*text;
		free(line);
	}
}

/* The newest of each kind stands for those whose strings mean nothing to the user. */
static struct map weigh_all(struct failures *failures, const struct evidence *evidence)
{
	struct map shown = {};
	bool last = true;

	for (struct failure *failure = failures->newest; failure; failure = failure->older) {
		struct failure *same;
		uint64_t key;
		bool named;

		failure->score = weigh(evidence, failure, &named);
		if (last && !failure_is_routine(failure) && !failure->hidden) {
			failure->score += FOR_LAST;
			last = false;
		}
		failure->likely = failure->score > 0;
		key = named ? identity_add(failure->key, 1) : failure->identity;
		same = map_get(&shown, key);
		if (same)
			same->count += failure->count;
		else
			map_put(&shown, key, failure);
	}
	return shown;
}

struct failure **failures_ranked(struct failures *failures, const struct ending *ending)
{
	struct evidence evidence = { .ending = ending };
	struct failure **ranked;
	struct map shown;

	failures_finish(failures);
	split_lines(&evidence.lines, ending->output);
	if (evidence.lines.count)
		evidence.locale = newlocale(LC_MESSAGES_MASK | LC_CTYPE_MASK, "", 0);
	for (int32_t error = EPERM; evidence.lines.count && error <= EHWPOISON; error++)
		evidence.has_errno |= has_errno(&evidence, ending->output, error);
	for (const struct failure *failure = failures->newest; failure; failure = failure->older)
		evidence.returned[failure_errno(failure)] |= !failure->hidden;
	shown = weigh_all(failures, &evidence);
	ranked = map_sorted(&shown, by_score);
	if (ending->words.count && ranked[0] && ranked[1] && ranked[1]->likely &&
	    ranked[0]->score == ranked[1]->score &&
	    ranked[0]->cause.origin->probe != ranked[1]->cause.origin->probe)
		ranked[0]->runner_up = ranked[1];

	map_free(&shown, NULL);
	if (evidence.locale)
		freelocale(evidence.locale);
	strings_free(&evidence.lines);
	return ranked;
}
