// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <zlib.h>

#include "blocks.h"
#include "lib/util.h"

/* The least that a file system fills with zeroes, and where such a hole can start. */
#define SECTOR		512
/* Records end in fewer zeroes than this, as a rule. */
#define PADDING_MOST	8

static size_t read_bytes(struct blocks *blocks, void *bytes, size_t size)
{
	size_t count = fread(bytes, 1, size, blocks->file);

	blocks->next_offset += count;
	if (ferror(blocks->file)) {
		fail("cannot read %s: %s", blocks->name, strerror(errno));
		blocks->state = BLOCKS_FAILED;
	} else if (count < size) {
		blocks->state = BLOCKS_ENDED;
	}
	return count;
}

int blocks_begin(struct blocks *blocks)
{
	struct file_header header;
	size_t size = read_bytes(blocks, &header, sizeof(header));
	size_t compared = size < sizeof(header.magic) ? size : sizeof(header.magic);

	if (blocks->state == BLOCKS_FAILED)
		return -1;
	if (!size)
		return fail("%s is empty, so it is not a recording", blocks->name);
	if (memcmp(header.magic, RECORDING_MAGIC, compared) != 0 ||
	    (size == sizeof(header) && !header.version))
		return fail("%s is not a recording: it does not start as the files of 'kretstack record' do",
			    blocks->name);
	if (size == sizeof(header) && header.version > RECORDING_VERSION)
		return fail("%s is in recording format %u, and this kretstack reads formats up to %d: use a newer kretstack",
			    blocks->name, header.version, RECORDING_VERSION);
	return 0;
}

/*
 * A block that was cut has no checksum, and after a crash the part of it that
 * never reached the disk reads as zeroes, which would complete a record. Returns
 * how many of its @size bytes come before any such part.
 */
static size_t written_part(const struct blocks *blocks, size_t size)
{
	static const uint8_t zeroes[SECTOR];
	const uint8_t *hole = memmem(blocks->stored, size, zeroes, sizeof(zeroes));
	size_t last_sector = (blocks->next_offset - 1) % SECTOR + 1, end = size;

	if (hole)
		return hole - blocks->stored;
	while (end && !blocks->stored[end - 1])
		end--;
	return size - end > PADDING_MOST || size - end >= last_sector ? end : size;
}

static void read_block(struct blocks *blocks)
{
	uLongf size = sizeof(blocks->packed);
	struct block_header header;
	size_t stored;
	int result;

	blocks->offset = blocks->next_offset;
	blocks->at = 0;
	blocks->size = 0;
	memset(&blocks->packer, 0, sizeof(blocks->packer));
	if (read_bytes(blocks, &header, sizeof(header)) < sizeof(header))
		return;
	if (header.size != ~header.inverse || header.size > sizeof(blocks->stored)) {
		blocks->state = BLOCKS_DAMAGED;
		return;
	}
	stored = read_bytes(blocks, blocks->stored, header.size);
	if (blocks->state == BLOCKS_FAILED)
		return;
	if (blocks->state == BLOCKS_ENDED)
		stored = written_part(blocks, stored);
	/* Of a block that was cut, zlib gives what it has and calls that an error. */
	result = uncompress(blocks->packed, &size, blocks->stored, stored);
	if (result == Z_OK || blocks->state == BLOCKS_ENDED)
		blocks->size = size;
	else
		blocks->state = BLOCKS_DAMAGED;
}

static const struct ks_rec *next_record(struct blocks *blocks)
{
	ssize_t used;

	while (blocks->at == blocks->size && blocks->state == BLOCKS_READING)
		read_block(blocks);
	used = unpack_record(&blocks->packer, blocks->packed + blocks->at,
			     blocks->size - blocks->at, blocks->record);
	if (used > 0) {
		blocks->at += used;
		return (const struct ks_rec *)blocks->record;
	}
	if (blocks->state == BLOCKS_READING)
		blocks->state = BLOCKS_DAMAGED;
	blocks->at = blocks->size;
	return NULL;
}

const struct ks_rec *blocks_next(struct blocks *blocks)
{
	const struct note *note = (const struct note *)blocks->record;
	const struct ks_rec *record;

	while ((record = next_record(blocks)) && record->type == NOTE_PLACE) {
		if (record->size < sizeof(*note) || note->number != blocks->offset) {
			blocks->state = BLOCKS_MISPLACED;
			blocks->at = blocks->size;
			return NULL;
		}
		blocks->placed = true;
	}
	return record;
}
