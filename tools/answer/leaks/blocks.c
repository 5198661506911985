// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <stdlib.h>

#include "blocks.h"
#include "lib/util.h"

static int by_address(const void *a, const void *b)
{
	return compare_numbers(((const struct block *)a)->address, ((const struct block *)b)->address);
}

static void block_free(void *value)
{
	struct block *block = value;

	free(block->readings);
	free(block);
}

void blocks_remove(struct blocks *blocks, uint64_t address)
{
	const struct block key = { .address = address };
	struct block **found = tfind(&key, &blocks->tree, by_address), *block;

	if (!found)
		return;
	block = *found;
	tdelete(&key, &blocks->tree, by_address);
	block_free(block);
}

void blocks_add(struct blocks *blocks, const struct block *block)
{
	blocks_remove(blocks, block->address);
	xtsearch(xmemdup(block, sizeof(*block)), &blocks->tree, by_address);
}

struct descent {
	uint64_t address;
	const struct block **below;
};

/* A search passes the nearest block below its address, and passes no other such block after it. */
static int descend(const void *key, const void *node)
{
	const struct descent *descent = key;
	const struct block *block = node;

	if (block->address <= descent->address)
		*descent->below = block;
	return compare_numbers(descent->address, block->address);
}

struct block *blocks_containing(const struct blocks *blocks, uint64_t address)
{
	const struct block *below = NULL;

	tfind(&(struct descent){ address, &below }, &blocks->tree, descend);
	return below && address - below->address < below->extent ? (struct block *)below : NULL;
}

struct visitor {
	void (*visit)(struct block *block, void *data);
	void *data;
};

static void visit_node(const void *node, VISIT order, void *data)
{
	const struct visitor *visitor = data;

	if (order == postorder || order == leaf)
		visitor->visit(*(struct block *const *)node, visitor->data);
}

void blocks_visit(struct blocks *blocks, void (*visit)(struct block *block, void *data), void *data)
{
	twalk_r(blocks->tree, visit_node, &(struct visitor){ visit, data });
}

void blocks_free(struct blocks *blocks)
{
	tdestroy(blocks->tree, block_free);
	blocks->tree = NULL;
}
