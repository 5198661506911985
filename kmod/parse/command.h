/* SPDX-License-Identifier: GPL-2.0 */
/* The grammar of a command. It needs no kernel, and is tested on the host. */
#ifndef _KS_COMMAND_H
#define _KS_COMMAND_H

#include "branch.h"
#include "fault.h"
#include "settings.h"
#include "syntax.h"

#define KS_SET_LEN	32

enum ks_verb {
	KS_VERB_NONE,		/* a blank line or a comment */
	KS_VERB_ADD,
	KS_VERB_CHECK,
	KS_VERB_DEL,
	KS_VERB_ENABLE,
	KS_VERB_DISABLE,
	KS_VERB_MEMBER,
	KS_VERB_OMIT,
	KS_VERB_RESUME,
	KS_VERB_SET,
	KS_VERB_START,
	KS_VERB_STOP,
	KS_VERB_CLEAR,
	KS_VERB_DUMP,
	KS_VERB_BRANCH,
	KS_VERB_ORIGINAL,
	KS_VERB_FAULT,
	KS_NR_VERBS
};

struct ks_command {
	enum ks_verb verb;
	bool bare;			/* an add that is only a spec, as in a list */
	enum ks_dump dump;
	char set[KS_SET_LEN];		/* of member and omit, with its % */
	struct ks_spec_name spec;	/* resume has the module in its text */
	struct ks_code_address at;	/* of branch and original */
	struct ks_operand operands[KS_MAX_OPERANDS];	/* of branch */
	u32 size;			/* of original; 0 if it has none */
	struct ks_fault_step faults[KS_MAX_FAULTS];
	u32 nr_faults;
	u32 given;			/* a bit for each key on the line */
	struct ks_settings settings;
};

static inline bool ks_spec_name_is_set(const struct ks_spec_name *name)
{
	return name->text[0] == '%';
}

int ks_command_parse(struct ks_command *cmd, char *line, size_t len,
		     const struct ks_settings *defaults, struct ks_error *err);
int ks_spec_name_parse(struct ks_spec_name *name, const char *text, struct ks_error *err);
bool ks_spec_name_equal(const struct ks_spec_name *a, const struct ks_spec_name *b);

#endif /* _KS_COMMAND_H */
