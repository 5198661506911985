/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the records out of a recording's blocks. It trusts nothing in the file. */
#ifndef KRETSTACK_RECORDING_BLOCKS_H
#define KRETSTACK_RECORDING_BLOCKS_H

#include <stdbool.h>
#include <stdio.h>

#include "layout.h"
#include "pack.h"

enum blocks_state {
	BLOCKS_READING,
	BLOCKS_ENDED,		/* the file has ended, inside a block or after one */
	BLOCKS_DAMAGED,
	BLOCKS_MISPLACED,	/* this block is not the one that was written here */
	BLOCKS_FAILED,		/* a read failed, and that was reported */
};

/* Set @file and @name, and leave the rest zero. */
struct blocks {
	FILE *file;
	const char *name;
	enum blocks_state state;
	uint64_t offset;	/* of the current block */
	uint64_t next_offset;
	bool placed;		/* its blocks say where they belong; the first release's do not */

	struct packer packer;
	size_t size;
	size_t at;
	uint8_t packed[BLOCK_MAX];
	uint8_t stored[BLOCK_STORED_MAX];
	uint64_t record[KS_RECORD_MAX / sizeof(uint64_t)];
};

/* Checks the file's header. Returns 0, or -1 after saying why it is refused. */
int blocks_begin(struct blocks *blocks);

/* The record is valid until the next call. After NULL, @state says why there is none. */
const struct ks_rec *blocks_next(struct blocks *blocks);

#endif
