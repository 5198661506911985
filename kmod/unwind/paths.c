// SPDX-License-Identifier: GPL-2.0
/* Follows remembered paths. It makes the same tests of the stack's bounds as the walk. */

#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "lib/memory.h"
#include "steps.h"
#include "symbols/history.h"

/* A path and its stack take about 16 bytes a frame. */
#define BYTES_PER_STACK		256
#define BYTES_PER_BUCKET	128

static size_t arena_size(u32 stacks)
{
	return clamp_t(size_t, roundup_pow_of_two(stacks) * BYTES_PER_STACK, SZ_64K, SZ_4M);
}

static size_t bucket_bytes(size_t arena)
{
	return arena / BYTES_PER_BUCKET * sizeof(struct ks_path *);
}

/**
 * ks_paths_bytes() - give the size of a table
 * @stacks: the number of stacks that its channel has room for
 *
 * Context: Any.
 * Return: bytes.
 */
size_t ks_paths_bytes(u32 stacks)
{
	return arena_size(stacks) + bucket_bytes(arena_size(stacks));
}

/**
 * ks_paths_init() - make an empty table
 * @paths: all zeroes; needs ks_paths_destroy() even on failure
 * @stacks: as for ks_paths_bytes()
 *
 * Context: Process context.
 * Return: 0 or -ENOMEM.
 */
int ks_paths_init(struct ks_paths *paths, u32 stacks)
{
	paths->buckets = __vmalloc(ks_paths_bytes(stacks), KS_GFP);
	if (!paths->buckets)
		return -ENOMEM;

	paths->size = arena_size(stacks);
	paths->arena = (void *)paths->buckets + bucket_bytes(paths->size);
	paths->shift = BITS_PER_LONG - ilog2(paths->size / BYTES_PER_BUCKET);
	ks_paths_clear(paths);
	return 0;
}

/**
 * ks_paths_destroy() - free a table
 * @paths: one that no handler uses
 *
 * Context: Process context.
 */
void ks_paths_destroy(struct ks_paths *paths)
{
	vfree(paths->buckets);
}

/**
 * ks_paths_clear() - forget all paths
 * @paths: one that no handler uses
 *
 * Context: Any.
 */
void ks_paths_clear(struct ks_paths *paths)
{
	memset(paths->buckets, 0, bucket_bytes(paths->size));
	atomic_long_set(&paths->used, 0);
}

/* Other code at the same addresses would have other frames, and other names. */
bool ks_known_stack_is_current(struct ks_known_stack *known)
{
	u64 now = ks_history_generation();

	if (!ks_history_unchanged(known->stack.frames, known->stack.nr, READ_ONCE(known->checked),
				  now))
		return false;
	WRITE_ONCE(known->checked, now);
	return true;
}

static __always_inline unsigned long stack_word(unsigned long addr)
{
	/* The plain load lets the compiler fold it into the comparison. */
	return IS_ENABLED(CONFIG_KASAN) ? READ_ONCE_NOCHECK(*(unsigned long *)addr) :
					  *(unsigned long *)addr;
}

struct place {
	unsigned long base;
	unsigned long bp;
	unsigned long last;	/* the last word of the stack that @base is on */
};

static __always_inline bool enter_task_stack(struct place *at)
{
	unsigned long begin = (unsigned long)task_stack_page(current);

	at->last = begin + THREAD_SIZE - sizeof(long);
	return at->base >= begin && at->base <= at->last;
}

static __always_inline bool enter_irq_stack(struct place *at)
{
	unsigned long begin = (unsigned long)__this_cpu_read(ks_irq_stack.begin);

	at->last = (unsigned long)__this_cpu_read(ks_irq_stack.end) - sizeof(long);
	return begin && at->base >= begin && at->base <= at->last;
}

/* Gives false if the new base is not where the walk would accept it. */
static __always_inline bool move_base(struct place *at, const union ks_step *step)
{
	unsigned long sp = at->base + step->offset + sizeof(long);

	if (step->word)
		at->bp = stack_word(at->base + step->word - 1);

	if (step->op == KS_OP_LINK) {
		unsigned long left = at->last;

		if (sp > left)
			return false;
		at->base = stack_word(sp);
		return enter_task_stack(at) && at->last != left;
	}

	if (at->bp < sp + step->below_bp || at->bp > at->last)
		return false;
	if (likely(step->op == KS_OP_BP)) {
		at->base = at->bp;
		return true;
	}

	at->base = stack_word(at->bp - step->below_bp) - sizeof(long);
	if (at->base <= at->bp || at->base > at->last)
		return false;
	at->bp = stack_word(at->bp);
	return true;
}

static noinline struct ks_known_stack *recheck(struct ks_known_stack *known)
{
	return ks_known_stack_is_current(known) ? known : NULL;
}

static __always_inline struct ks_known_stack *stack_after(const union ks_step *done)
{
	struct ks_known_stack *known = (struct ks_known_stack *)(done + 1);

	return likely(READ_ONCE(known->checked) == ks_history_generation()) ? known : recheck(known);
}

/* Out of line and last, so that the loop over the steps has no call to save registers for. */
static noinline struct ks_known_stack *end_in_outer(const struct ks_paths *paths,
						    const union ks_step *hooker, unsigned long slot,
						    ks_saved_stack_fn saved_stack)
{
	unsigned long word = saved_stack ? (unsigned long)saved_stack(slot) : KS_HOOKED_BY_PARENT;
	const struct ks_path *path;

	if (word == hooker->bits)
		return stack_after(hooker + 1);
	path = ks_paths_branch(paths, (unsigned long)hooker, word);
	return path ? stack_after(path->steps) : NULL;
}

/**
 * ks_paths_find() - recognise the stack of a function that is being entered
 * @paths: the table
 * @key: stands for the function and all else that a walk from it depends on. It must not
 *	be an address in the table.
 * @regs: at the function's entry
 * @last_slot: as in struct ks_walk
 * @saved_stack: likewise
 *
 * Context: An entry handler.
 * Return: the stack that the walk would give, or NULL.
 */
struct ks_known_stack *ks_paths_find(const struct ks_paths *paths, unsigned long key,
				     const struct pt_regs *regs, unsigned long last_slot,
				     ks_saved_stack_fn saved_stack)
{
	struct place at = { .base = regs->sp, .bp = regs->bp };
	const union ks_step *step;
	struct ks_path *path;
	unsigned long slot;

	if (unlikely(!enter_task_stack(&at)) && !enter_irq_stack(&at))
		return NULL;
	path = ks_paths_branch(paths, key, stack_word(at.base));
	if (unlikely(!path))
		return NULL;

	for (step = path->steps;; step++) {
		unsigned long room = at.last - at.base;

		while (step->offset <= room && stack_word(at.base + step->offset) == (long)step->word)
			step++;
		if (unlikely(step->offset > room))
			return NULL;

		if (step->op == KS_OP_DONE)
			return stack_after(step);
		if (step->op > KS_OP_HOOKED) {
			if (unlikely(!move_base(&at, step)))
				return NULL;
			continue;
		}

		slot = at.base + step->offset;
		if (step->op == KS_OP_HOOKED)
			return end_in_outer(paths, step + 1, slot,
					    slot == last_slot ? NULL : saved_stack);

		barrier(); /* or the loop above would keep each word in a register */
		path = ks_paths_branch(paths, (unsigned long)step, stack_word(slot));
		if (unlikely(!path))
			return NULL;
		step = path->steps - 1;
	}
}
