/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Explanations, obstacles and second runs as the facts of a recording. They are saved in words, since the
 * machine that reads the file has neither the BTF nor the symbols that gave the names, and are
 * found again by the id of a tree and the index of a node. docs/recording.md has the format.
 */
#ifndef KRETSTACK_ANSWER_WHY_FACTS_H
#define KRETSTACK_ANSWER_WHY_FACTS_H

#include "answer/failures/failures.h"
#include "stream/source.h"

/* What has been read of a recording, which may be hostile. All zeroes is nothing. */
struct facts {
	struct strings statements;	/* they wait for the fact that says what they are about */
	struct map explanations;
	struct map second_runs;
	struct map obstacles;
	size_t size;			/* of all the text that was taken */
};

void facts_save_explanation(struct source *source, const struct failure *failure);
void facts_save_obstacles(struct source *source, const struct failure *failure);
/* Call it before second_run_apply(). */
void facts_save_second_run(struct source *source, const struct failure *failure,
			   const struct second_run *second);

/* Ignores a fact of any other kind. */
void facts_add(struct facts *facts, const struct fact *fact);

/* These return false, and leave nothing to free, if there is none or it is malformed. */
bool facts_get_explanation(const struct facts *facts, const struct failure *failure,
			   struct explanation *explanation);
bool facts_get_second_run(const struct facts *facts, const struct failure *failure,
			  struct second_run *second);

/* Adds them to @failure's own. */
void facts_get_obstacles(const struct facts *facts, struct failure *failure);

void facts_free(struct facts *facts);

#endif
