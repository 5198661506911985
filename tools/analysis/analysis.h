/* SPDX-License-Identifier: GPL-2.0 */
/* The analyser of one kernel's calls. docs/analyser.md describes its design. */
#ifndef KRETSTACK_ANALYSIS_ANALYSIS_H
#define KRETSTACK_ANALYSIS_ANALYSIS_H

#include "code.h"

/* All zeroes is one that has no code, and judges by values alone. */
struct analysis {
	struct code code;
	bool some_probed;	/* only some functions had probes, so a call may have gone unseen */
	bool has_warned;	/* the kernel has, so a WARN_ON_ONCE() may be passed without a trace */

	struct map summaries;	/* calls that went the same way are walked once */
	struct map usages;	/* usage.c answers each question once too */
};

/* For when a module has come, perhaps to the addresses of one that has gone. */
void analysis_forget(struct analysis *analysis);
void analysis_free(struct analysis *analysis);

#endif
