// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "answer/blockers/suspect.h"
#include "answer/blockers/proc.h"
#include "hangs.h"

struct search {
	struct subject *subject;
	struct suspect worst;
	int rank;
};

static int rank_of(const struct subject *subject, const struct suspect *suspect)
{
	const struct stack *stack = suspect->stack;
	bool is_in_module = site_index(subject, stack) ||
			    (stack->nr_frames && !strcmp(stack->frames[0].module ?: "", subject->module ?: "-"));

	return 1 + 2 * is_in_module + (suspect->state == 'D');
}

static void visit(struct search *search, uint32_t pid)
{
	char *pattern = xasprintf("/proc/%u/task/[1-9]*", pid);
	glob_t threads;

	glob(pattern, GLOB_NOSORT, NULL, &threads);
	for (size_t i = 0; i < threads.gl_pathc; i++) {
		struct suspect suspect = suspect_read(NULL, pid, strtoul(basename(threads.gl_pathv[i]), NULL, 10));
		char *children = proc_read(&suspect.task, "children");
		int rank = rank_of(search->subject, &suspect);
		uint32_t child;

		/* Of equals the last is the one that the others wait for. */
		if (rank >= search->rank) {
			if (search->rank)
				suspect_free(&search->worst);
			search->worst = suspect;
			search->rank = rank;
		} else {
			suspect_free(&suspect);
		}
		/* Or a shell would go on to its next command when its child dies. */
		if (i + 1 == threads.gl_pathc)
			kill((pid_t)pid, SIGSTOP);
		for (char *at = children; at && (child = strtoul(at, &at, 10));)
			visit(search, child);
		free(children);
	}
	kill((pid_t)pid, SIGKILL);
	globfree(&threads);
	free(pattern);
}

void hang_end(struct subject *subject, pid_t pid, struct findings *findings)
{
	struct search search = { subject, {}, 0 };
	struct finding hang = { .kind = FINDING_HANG };
	char *activity;

	visit(&search, pid);
	if (!search.rank)
		return;
	activity = suspect_activity(&search.worst);
	hang.text = xasprintf("%s has not ended, and %s", search.worst.task.comm, activity);
	hang.is_doubtful = search.rank == 1;
	hang.stack = search.worst.stack;
	hang.identity = site_identity(subject, hang.stack);
	site_add_lines(subject, hang.stack);
	findings_add(findings, hang);
	free(activity);
}
