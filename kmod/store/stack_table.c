// SPDX-License-Identifier: GPL-2.0

#include <linux/hash.h>
#include <linux/log2.h>
#include <linux/vmalloc.h>

#include "lib/memory.h"
#include "stack_table.h"
#include "symbols/history.h"

static size_t entry_size(unsigned int frames)
{
	return offsetof(struct ks_stack_entry, stack) + ks_stack_size(frames);
}

static unsigned int bucket_bits(u32 capacity)
{
	/* A very large table is seldom full. */
	return order_base_2(capacity) + (capacity <= SZ_64K);
}

/* Sized for average stacks, but the first 256 fit however deep they are. */
static size_t arena_size(u32 capacity, unsigned int average_frames)
{
	return max(capacity * entry_size(average_frames),
		   min(capacity, 256U) * entry_size(KS_MAX_FRAMES));
}

static size_t pointer_bytes(u32 capacity)
{
	return (BIT(bucket_bits(capacity)) + capacity) * sizeof(struct ks_stack_entry *);
}

size_t ks_stack_table_bytes(u32 capacity, unsigned int average_frames)
{
	return pointer_bytes(capacity) + ks_arena_first_bytes(arena_size(capacity, average_frames));
}

int ks_stack_table_init(struct ks_stack_table *stacks, u32 capacity, unsigned int average_frames,
			u32 first_id)
{
	stacks->buckets = __vmalloc(pointer_bytes(capacity), KS_GFP);
	if (!stacks->buckets || ks_arena_init(&stacks->arena, arena_size(capacity, average_frames)))
		return -ENOMEM;

	stacks->capacity = capacity;
	stacks->first_id = first_id;
	stacks->bits = bucket_bits(capacity);
	stacks->by_index = stacks->buckets + BIT(stacks->bits);
	ks_stack_table_clear(stacks);
	return 0;
}

void ks_stack_table_destroy(struct ks_stack_table *stacks)
{
	ks_arena_destroy(&stacks->arena);
	vfree(stacks->buckets);
}

/* No handler may be using the table. The old ids are not given again. */
void ks_stack_table_clear(struct ks_stack_table *stacks)
{
	memset(stacks->buckets, 0, pointer_bytes(stacks->capacity));
	stacks->first_id += ks_stack_table_count(stacks);
	atomic_set(&stacks->nr, 0);
	ks_arena_clear(&stacks->arena);
}

/**
 * ks_stack_table_find() - look up a stack by its id
 * @stacks: the table
 * @id: any number
 *
 * Context: Any, while the table cannot be cleared.
 * Return: the entry, which the table owns; or NULL.
 */
struct ks_stack_entry *ks_stack_table_find(const struct ks_stack_table *stacks, u32 id)
{
	u32 index = id - stacks->first_id;

	return index < stacks->capacity ? READ_ONCE(stacks->by_index[index]) : NULL;
}

/* The newest entry in a chain with these frames, unless their code has been replaced since. */
static struct ks_stack_entry *search(struct ks_stack_entry *entry, const struct ks_stack *stack)
{
	u64 checked;

	while (entry && !ks_stack_equal(&entry->stack, stack))
		entry = entry->next;
	if (!entry)
		return NULL;

	checked = READ_ONCE(entry->checked);
	if (likely(checked == stack->generation))
		return entry;

	if (!ks_history_unchanged(stack->frames, stack->nr, checked, stack->generation))
		return NULL;
	if (stack->generation > checked)
		WRITE_ONCE(entry->checked, stack->generation);
	return entry;
}

static noinline struct ks_stack_entry *find_or_add(struct ks_stack_table *stacks,
						   const struct ks_stack *stack,
						   struct ks_stack_entry **bucket,
						   struct ks_stack_entry *head)
{
	struct ks_stack_entry *entry = search(head, stack), *rival;
	u32 index;

	if (entry)
		return entry;
	if (ks_stack_table_count(stacks) == stacks->capacity)
		return NULL;
	entry = ks_arena_take(&stacks->arena, entry_size(stack->nr));
	if (!entry)
		return NULL;
	index = atomic_fetch_add_unless(&stacks->nr, 1, stacks->capacity);
	if (index == stacks->capacity)
		return NULL;

	*entry = (struct ks_stack_entry){
		.checked = stack->generation,
		.id = stacks->first_id + index,
		.stack = *stack,
	};
	memcpy(entry->stack.frames, stack->frames, stack->nr * sizeof(long));
	WRITE_ONCE(stacks->by_index[index], entry);

	/* If another CPU adds the same stack first, this entry is never used. */
	for (entry->next = head; !try_cmpxchg(bucket, &head, entry); entry->next = head) {
		/* Pairs with the rival's cmpxchg: one that fails orders nothing. */
		smp_rmb();
		rival = search(head, stack);
		if (rival)
			return rival;
	}
	return entry;
}

/**
 * ks_stack_table_intern() - find a stack, or add a copy of it
 * @stacks: the table
 * @stack: the stack
 *
 * Context: Any, with preemption off.
 * Return: the entry, which the table owns until it is cleared; or NULL if the stack is new and
 *	the table is full.
 */
struct ks_stack_entry *ks_stack_table_intern(struct ks_stack_table *stacks,
					     const struct ks_stack *stack)
{
	const unsigned long *frame = stack->frames, *end = frame + stack->nr;
	struct ks_stack_entry **bucket, *head;
	u64 hash = 0;

	for (; frame != end; frame++)
		hash = (hash + *frame) * GOLDEN_RATIO_64;

	bucket = &stacks->buckets[hash_64(hash ^ hash >> 32, stacks->bits)];
	/* Pairs with the cmpxchg in find_or_add(). */
	head = smp_load_acquire(bucket);
	return ks_stack_entry_is(head, stack) ? head : find_or_add(stacks, stack, bucket, head);
}

/**
 * ks_stack_table_keep_text() - keep a copy of a stack's text in its entry
 * @stacks: the table
 * @entry: the entry
 * @text: the text
 *
 * Does nothing once a quarter of the table is used, to leave the rest to stacks.
 *
 * Context: Any, with preemption off.
 */
void ks_stack_table_keep_text(struct ks_stack_table *stacks, struct ks_stack_entry *entry,
			      const char *text)
{
	size_t size = strlen(text) + 1;
	char *copy;

	if (ks_arena_used(&stacks->arena) + size > stacks->arena.most / 4)
		return;
	copy = ks_arena_take(&stacks->arena, ALIGN(size, sizeof(long)));
	if (!copy)
		return;

	memcpy(copy, text, size);
	/* Pairs with the acquire of whoever prints it. */
	smp_store_release(&entry->text, copy);
}
