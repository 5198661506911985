/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The paths of a walk by ORC's rules, for follow_steps.h, which follows them, and steps.c.
 *
 * A path is a list of steps. Most check one word at a fixed offset from a base, which
 * begins as the function's sp. Paths that begin alike share their first steps, so they
 * form a tree: where a check finds another word, the step and that word are the key of
 * the path that goes on from there.
 */
#ifndef _KS_STEPS_H
#define _KS_STEPS_H

#include "path_table.h"

enum ks_op {
	KS_OP_CHECK,
	KS_OP_DONE,	/* a struct ks_known_stack follows */
	KS_OP_HOOKED,	/* a struct ks_hooked_end follows */
	/* These move the base, as the rules of the same names move sp. */
	KS_OP_BP,
	KS_OP_LINK,
	KS_OP_ALIGNED,
};

/*
 * Every step is first run as a check, so that the loop needs no other test. One that is
 * no check has the offset of the check before it, and a word that cannot be there.
 */
union ks_step {
	u64 bits;
	struct {
		union {
			s32 word;
			struct {		/* of a step that moves the base */
				u16 saved_bp;	/* 1 + its offset, or 0 */
				u16 reach;	/* the last offset from the new base */
			};
		};
		u16 offset;			/* at most S16_MAX */
		u8 op;
		u8 below_bp;			/* for KS_OP_ALIGNED, where sp is saved */
	};
};

static __always_inline union ks_step *ks_steps_of(const struct ks_path *path)
{
	return (union ks_step *)path->words;
}

#endif /* _KS_STEPS_H */
