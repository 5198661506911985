/* SPDX-License-Identifier: GPL-2.0 */
/* What a run shows to be wrong, and the bugs that such symptoms add up to. */
#ifndef KRETSTACK_ANSWER_FAIL_FINDINGS_H
#define KRETSTACK_ANSWER_FAIL_FINDINGS_H

#include "lib/map.h"
#include "lib/util.h"
#include "stream/model.h"

enum finding_kind {
	FINDING_LEAK,
	FINDING_LEFT,
	FINDING_LOCK,
	FINDING_WARNING,
	FINDING_HANG,
	FINDING_CRASH,
	NR_FINDING_KINDS,
};

extern const char *const finding_names[NR_FINDING_KINDS];

struct finding {
	enum finding_kind kind;
	uint64_t identity;		/* the same for one bug, in any trial and on any boot */
	char *text;			/* one line, of any bytes */
	struct stack *stack;		/* a copy, or NULL */
	bool is_doubtful;		/* it may be no bug, and only makes its trial unsure */
	bool damages;			/* nothing that the kernel does afterwards can be trusted */
};

/* All zeroes is none. */
struct findings {
	struct finding *items;
	size_t count;
};

/* Takes the text and the stack. One whose kind and identity it has already is dropped. */
void findings_add(struct findings *findings, struct finding finding);
bool findings_have(const struct findings *findings, enum finding_kind kind);
void findings_free(struct findings *findings);

static inline uint64_t finding_key(const struct finding *finding)
{
	return map_mix(finding->identity, finding->kind);
}

#endif
