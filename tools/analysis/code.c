// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "code.h"
#include "lib/kcore.h"
#include "lib/util.h"

#define LONGEST_FUNCTION	((size_t)32 * 1024)
#define ADDRESS_DIGITS		16
#define TEXT_LENGTH		(ADDRESS_DIGITS + 1 + 2 * CODE_BLOCK)

/* No program or kernel has code so low. */
#define FIRST_INVENTED		2

const struct arch *arch_named(const char *machine)
{
	if (!strcmp(machine, arch_x86.machine))
		return &arch_x86;
	return strcmp(machine, arch_arm64.machine) ? NULL : &arch_arm64;
}

int code_open_kernel(struct code *code)
{
	code->kcore = kcore_open();
	return code->kcore ? 0 : -1;
}

static size_t read_kernel(const struct code *code, uint64_t address, uint8_t *bytes, size_t size)
{
	size = kcore_read(code->kcore, address, bytes, size);
	if (code->restore)
		code->restore(code->owner, address, bytes, size);
	return size;
}

static void keep_range(struct code *code, uint64_t first, uint64_t last)
{
	struct copy copy = { .address = first - first % CODE_BLOCK };

	copy.size = last - last % CODE_BLOCK + LONGEST_FUNCTION - copy.address;
	copy.bytes = xcalloc(1, copy.size);
	read_kernel(code, copy.address, copy.bytes, copy.size);
	free(code->copies[MAX_COPIES - 1].bytes);
	for (size_t i = MAX_COPIES - 1; i; i--)
		code->copies[i] = code->copies[i - 1];
	code->copies[0] = copy;
}

static int by_address(const void *left, const void *right)
{
	return compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

void code_keep(struct code *code, uint64_t *addresses, size_t count)
{
	if (!code->kcore || !count)
		return;
	qsort(addresses, count, sizeof(*addresses), by_address);
	for (size_t first = 0, at = 0; at < count; at++) {
		if (at + 1 < count && addresses[at + 1] - addresses[at] < LONGEST_FUNCTION)
			continue;
		keep_range(code, addresses[first], addresses[at]);
		first = at + 1;
	}
}

static bool read_block(const struct code *code, uint64_t address, uint8_t *block)
{
	for (const struct copy *copy = code->copies; copy < code->copies + MAX_COPIES; copy++)
		if (address - copy->address < copy->size)
			return memcpy(block, copy->bytes + (address - copy->address), CODE_BLOCK);
	return code->kcore && read_kernel(code, address, block, CODE_BLOCK) == CODE_BLOCK;
}

static void save_block(const struct code *code, uint64_t address, const uint8_t *block)
{
	static const char digits[] = "0123456789abcdef";
	char text[TEXT_LENGTH + 1];
	char *end = text + sprintf(text, "%016" PRIx64 " ", address);

	for (size_t i = 0; i < CODE_BLOCK; i++) {
		*end++ = digits[block[i] >> 4];
		*end++ = digits[block[i] & 0xf];
	}
	*end = '\0';
	code->save(code->owner, text);
}

static uint8_t *block_at(struct code *code, uint64_t address)
{
	uint8_t *block = map_get(&code->blocks, address);

	if (block)
		return block;
	block = xcalloc(1, CODE_BLOCK);
	map_put(&code->blocks, address, block);
	if (read_block(code, address, block) && code->save)
		save_block(code, address, block);
	return block;
}

void code_add(struct code *code, uint64_t address, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++, address++)
		block_at(code, address - address % CODE_BLOCK)[address % CODE_BLOCK] =
			((const uint8_t *)bytes)[i];
}

void code_add_text(struct code *code, const char *text)
{
	uint8_t block[CODE_BLOCK];

	if (strlen(text) != TEXT_LENGTH)
		return;
	for (size_t i = 0; i < CODE_BLOCK; i++) {
		const char *digits = text + ADDRESS_DIGITS + 1 + 2 * i;

		block[i] = strtoul((char[]){ digits[0], digits[1], '\0' }, NULL, 16);
	}
	code_add(code, strtoull(text, NULL, 16), block, CODE_BLOCK);
}

void code_read(struct code *code, uint64_t address, uint8_t *bytes, size_t size)
{
	while (size) {
		size_t offset = address % CODE_BLOCK, part = min_u64(size, CODE_BLOCK - offset);

		bytes = mempcpy(bytes, block_at(code, address - offset) + offset, part);
		address += part;
		size -= part;
	}
}

const struct instruction *code_at(struct code *code, uint64_t address)
{
	struct instruction *instruction = map_get(&code->instructions, address), decoded;

	if (instruction || code_is_empty(code) || !code_arch(code)->decode(code, address, &decoded))
		return instruction;
	instruction = xmemdup(&decoded, sizeof(decoded));
	map_put(&code->instructions, address, instruction);
	return instruction;
}

uint64_t code_next_invented(const struct code *code)
{
	return FIRST_INVENTED + code->nr_invented;
}

struct instruction *code_invent(struct code *code, const struct instruction *model)
{
	struct instruction *instruction = xmemdup(model, sizeof(*model));

	instruction->address = code_next_invented(code);
	instruction->length = 1;
	free(map_put(&code->instructions, instruction->address, instruction));
	code->nr_invented++;
	return instruction;
}

uint64_t code_real_address(const struct code *code, uint64_t address)
{
	const struct instruction *instruction = map_get(&code->instructions, address);

	return instruction && instruction->stands_for ? instruction->stands_for : address;
}

bool is_tail_call(struct code *code, const struct instruction *instruction)
{
	return instruction->operation == OP_JUMP &&
	       code_callee(code, jump_target(instruction)).site != ENTRY_NONE;
}

void code_forget(struct code *code)
{
	map_free(&code->blocks, free);
	map_free(&code->instructions, free);
	map_free(&code->switches, NULL);
	code->nr_invented = 0;
}

void code_free(struct code *code)
{
	code_forget(code);
	for (size_t i = 0; i < MAX_COPIES; i++)
		free(code->copies[i].bytes);
	kcore_close(code->kcore);
}
