/* SPDX-License-Identifier: GPL-2.0 */
/* The words of the command "branch". It needs no kernel, and is tested on the host. */
#ifndef _KS_PARSE_BRANCH_H
#define _KS_PARSE_BRANCH_H

#include "syntax.h"

#define KS_MAX_OPERANDS	2
/* Registers go by their DWARF numbers. An architecture may have fewer. */
#define KS_MAX_REGS	32
#define KS_NO_REG	KS_MAX_REGS

enum ks_operand_kind {
	KS_OPERAND_NONE,
	KS_OPERAND_REGISTER,
	KS_OPERAND_MEMORY,	/* at reg + index * scale + offset */
	KS_OPERAND_PER_CPU,	/* likewise, in this CPU's data */
};

/* Unless there is none, the size is 1, 2, 4 or 8, and a register has that much above its shift. */
struct ks_operand {
	enum ks_operand_kind kind;
	u8 size;
	u8 reg;			/* memory may have KS_NO_REG */
	u8 index;		/* or KS_NO_REG */
	u8 scale;
	u8 shift;		/* in bits */
	u64 offset;
};

/* [MODULE:]ADDRESS */
struct ks_code_address {
	char module[KS_MODULE_LEN];	/* "" if any will do */
	u64 address;
};

int ks_code_address_parse(struct ks_code_address *at, const char *text, struct ks_error *err);
int ks_operand_parse(struct ks_operand *operand, const char *text, struct ks_error *err);

#endif /* _KS_PARSE_BRANCH_H */
