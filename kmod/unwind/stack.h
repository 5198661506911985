/* SPDX-License-Identifier: GPL-2.0 */
/* A saved stack: the probed function, then its callers. */
#ifndef _KS_STACK_H
#define _KS_STACK_H

#include <linux/bitmap.h>
#include <linux/overflow.h>
#include <uapi/kretstack.h>

#include "symbols/names.h"

/* What starts the line of each frame in text. */
#define KS_FRAME_PREFIX	"\n => "

struct ks_stack {
	u64 generation;				/* of the text that the frames are in */
	DECLARE_BITMAP(exact, KS_MAX_FRAMES);	/* interrupted instructions */
	u32 nr;
	u32 flags;				/* KS_STACK_* */
	unsigned long frames[];
};

/**
 * ks_stack_size() - give the size of a struct ks_stack
 * @nr: its frames
 *
 * Context: Any.
 * Return: bytes.
 */
static inline size_t ks_stack_size(unsigned int nr)
{
	return sizeof(struct ks_stack) + nr * sizeof(unsigned long);
}

/**
 * ks_stack_is_exact() - tell an instruction from a return address
 * @stack: the stack
 * @i: a frame's index
 *
 * Context: Any.
 * Return: true for the probed function and for an instruction that was interrupted.
 */
static inline bool ks_stack_is_exact(const struct ks_stack *stack, unsigned int i)
{
	return !i || stack->exact[BIT_WORD(i)] & BIT_MASK(i);
}

/**
 * ks_stack_equal() - compare the frames and flags of two stacks
 * @a: one stack
 * @b: another
 *
 * The exact bits follow from the frames, so they need no comparing.
 *
 * Context: Any.
 * Return: true if they are equal. Their generations may differ.
 */
static __always_inline bool ks_stack_equal(const struct ks_stack *a, const struct ks_stack *b)
{
	if (a->nr != b->nr || a->flags != b->flags)
		return false;
	for (unsigned long i = a->nr; i; i--)
		if (a->frames[i - 1] != b->frames[i - 1])
			return false;
	return true;
}

bool ks_stack_name_frame(const struct ks_stack *stack, unsigned int i, struct ks_name *name);
size_t ks_stack_print_frame(char *dst, size_t size, const struct ks_stack *stack, unsigned int i,
			    struct ks_name *scratch);
const char *ks_stack_end_text(const struct ks_stack *stack);

#endif /* _KS_STACK_H */
