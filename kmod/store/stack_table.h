/* SPDX-License-Identifier: GPL-2.0 */
/* Gives each distinct stack an id. Handlers add to it without a lock. */
#ifndef _KS_STACK_TABLE_H
#define _KS_STACK_TABLE_H

#include "arena.h"
#include "unwind/stack.h"

struct ks_stack_entry {
	struct ks_stack_entry *next;
	u64 checked;		/* a generation in which the frames still meant the same */
	const char *text;	/* for trace events; set once */
	u32 id;
	u32 sent_to;		/* the last stream that was told of it */
	struct ks_stack stack;
};

struct ks_stack_table {
	struct ks_stack_entry **buckets;
	struct ks_stack_entry **by_index;
	unsigned int bits;
	u32 capacity;
	u32 first_id;
	atomic_t nr ____cacheline_aligned;
	struct ks_arena arena;
};

size_t ks_stack_table_bytes(u32 capacity, unsigned int average_frames);
int ks_stack_table_init(struct ks_stack_table *stacks, u32 capacity, unsigned int average_frames,
			u32 first_id);
void ks_stack_table_destroy(struct ks_stack_table *stacks);
void ks_stack_table_clear(struct ks_stack_table *stacks);
struct ks_stack_entry *ks_stack_table_find(const struct ks_stack_table *stacks, u32 id);
struct ks_stack_entry *ks_stack_table_intern(struct ks_stack_table *stacks,
					     const struct ks_stack *stack);
void ks_stack_table_keep_text(struct ks_stack_table *stacks, struct ks_stack_entry *entry,
			      const char *text);

/**
 * ks_stack_entry_is() - check quickly whether an entry stands for a stack
 * @entry: an entry, or NULL
 * @stack: the stack
 *
 * Context: Any, with preemption off.
 * Return: true if it does. False proves nothing: ask ks_stack_table_intern().
 */
static __always_inline bool ks_stack_entry_is(const struct ks_stack_entry *entry,
					      const struct ks_stack *stack)
{
	return entry && READ_ONCE(entry->checked) == stack->generation &&
	       ks_stack_equal(&entry->stack, stack);
}

/**
 * ks_stack_table_count() - count the stacks
 * @stacks: the table
 *
 * Context: Any.
 * Return: the number of ids given since the last clear.
 */
static inline u32 ks_stack_table_count(const struct ks_stack_table *stacks)
{
	return atomic_read(&stacks->nr);
}

#endif /* _KS_STACK_TABLE_H */
