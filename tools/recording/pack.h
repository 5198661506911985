/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writes a call as its difference from the task's previous one. That takes a
 * tenth of the room, for far fewer instructions than any general compressor.
 */
#ifndef KRETSTACK_RECORDING_PACK_H
#define KRETSTACK_RECORDING_PACK_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <uapi/kretstack.h>

#define PACK_SLOTS	64
#define PACK_WORDS	32
#define PACKED_MAX	(1 + KS_RECORD_MAX)

/* All zeroes at the start of each block. */
struct packer {
	uint64_t slots[PACK_SLOTS][PACK_WORDS];
};

/* @out has room for PACKED_MAX bytes. Returns how many were written. */
size_t pack_record(struct packer *packer, const struct ks_rec *record, uint8_t *out);

/*
 * @record has room for KS_RECORD_MAX bytes. Returns how many bytes were read,
 * 0 if @size does not hold a whole record, or -1 if they are no record.
 */
ssize_t unpack_record(struct packer *packer, const uint8_t *in, size_t size, uint64_t *record);

#endif
