// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "fingerprint.h"

#define FNV_PRIME 0x100000001b3ULL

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

uint64_t fingerprint_number(uint64_t hash, uint64_t number)
{
	return add_bytes(hash, &number, sizeof(number));
}

uint64_t fingerprint_call_site(uint64_t hash, const struct call *call)
{
	const struct stack *stack = call->stack;

	hash = add_name(add_name(hash, call->probe->function), call->probe->module);
	if (call->probe->ambiguous)
		hash = fingerprint_number(hash, call->probe->address);
	for (size_t i = 1; i < stack->nr_frames; i++) {
		const struct frame *frame = &stack->frames[i];

		hash = add_name(add_name(hash, frame->function), frame->module);
		hash = fingerprint_number(hash, frame->function ? frame->offset : frame->address);
	}
	return fingerprint_number(hash, stack->truncated | stack->incomplete << 1);
}
