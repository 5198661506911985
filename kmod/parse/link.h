/* SPDX-License-Identifier: GPL-2.0 */
/* The link setting: what a function hands over or takes, as in "if=+24($arg1):u8,take.bio=$arg1". */
#ifndef _KS_PARSE_LINK_H
#define _KS_PARSE_LINK_H

#include <uapi/kretstack_link.h>

#include "fetch.h"

#define KS_LINK_LEN	256	/* with the NUL */
#define KS_LINK_MAX_STEPS	4

/* docs/module.md says what each does. */
enum ks_link_verb {
	KS_DO_IF,
	KS_DO_INTERRUPT,
	KS_DO_KEEP,
	KS_DO_WATCH,
	/* The rest have a kind. */
	KS_DO_GIVE,
	KS_DO_CLAIM,
	KS_DO_FREE,
	KS_DO_TAKE,
	KS_DO_RUN,
	KS_DO_HOLD,
	KS_DO_RELEASE,
	KS_NR_LINK_VERBS,
};

struct ks_link_step {
	struct ks_fetch fetch;
	__u8 verb;		/* enum ks_link_verb */
	__u8 kind;		/* enum ks_link_kind */
};

int ks_link_parse(struct ks_link_step *steps, const char *text, struct ks_error *err);

#endif /* _KS_PARSE_LINK_H */
