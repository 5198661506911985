// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "identity.h"

#define FNV_OFFSET	0xcbf29ce484222325ULL
#define FNV_PRIME	0x100000001b3ULL
/* Wherever the kernel or a module is loaded, these bits of an address stay the same. */
#define PAGE_OFFSET_MASK 0xfff

static uint64_t add_bytes(uint64_t hash, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const unsigned char *)bytes)[i]) * FNV_PRIME;
	return hash;
}

static uint64_t add_name(uint64_t hash, const char *name)
{
	return name ? add_bytes(hash, name, strlen(name) + 1) : add_bytes(hash, "", 1);
}

uint64_t identity_add(uint64_t identity, uint64_t number)
{
	return add_bytes(identity, &number, sizeof(number));
}

uint64_t identity_of_name(uint64_t identity, const char *name)
{
	return add_name(identity_add(FNV_OFFSET, identity), name);
}

static uint64_t hash_frames(const struct stack *stack)
{
	uint64_t hash = identity_add(FNV_OFFSET, stack->truncated | stack->incomplete << 1);

	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct frame *frame = &stack->frames[i];

		hash = add_name(add_name(hash, frame->function), frame->module);
		hash = identity_add(hash, frame->function ? frame->offset : frame->address);
		hash = identity_add(hash, (uint64_t)frame->size << 32 | frame->line);
	}
	return hash;
}

uint64_t namesake_key(const struct probe *probe)
{
	return probe->ambiguous ? 1 + (probe->address & PAGE_OFFSET_MASK) : 0;
}

uint64_t path_identity(const struct probe *probe, struct stack *stack)
{
	uint64_t hash;

	if (!stack->identity)
		stack->identity = hash_frames(stack);
	/* Functions share a stack if it has no frames, or if they are aliases. */
	hash = add_name(add_name(stack->identity, probe->function), probe->module);
	return probe->ambiguous ? identity_add(hash, namesake_key(probe)) : hash;
}
