/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the failures in each tree, and where each began. */
#ifndef KRETSTACK_ANSWER_WHY_SCAN_H
#define KRETSTACK_ANSWER_WHY_SCAN_H

#include "failures.h"
#include "stream/filter.h"

/* All zeroes, but for the first members, is a new one. */
struct scanner {
	struct failures failures;
	struct analysis *analysis;
	const struct filter *filter;	/* which outcomes and times are asked about */
	uint64_t limit;			/* of failures, or 0 */
	bool named_entries;		/* so one that fails inside another is asked about too */
	bool has_stored_errors;		/* a socket or a file has got one, for a later call to find */

	uint64_t unexplained;		/* calls that came without nodes, and like no other */

	struct map by_signature;	/* the failures of the last tree with that signature */
	size_t nr_model_keys;
};

static inline bool scanner_is_at_limit(const struct scanner *scanner)
{
	return scanner->limit && scanner->failures.count >= scanner->limit;
}

void scanner_add(struct scanner *scanner, struct tree *tree);
void scanner_free(struct scanner *scanner);

#endif
