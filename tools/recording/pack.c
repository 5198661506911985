// SPDX-License-Identifier: GPL-2.0
#include <stdbool.h>
#include <string.h>

#include "pack.h"

#define TAG_VERBATIM	1
#define TAG_FIRST_SLOT	2

#define WORD		sizeof(uint64_t)
#define GROUP		8	/* words that share a byte of "has changed" bits */
#define ENTRY_WORD	(offsetof(struct ks_rec_call, entry_ns) / WORD)
#define RETURN_WORD	(offsetof(struct ks_rec_call, return_ns) / WORD)

static bool fits_slot(size_t size)
{
	return size >= sizeof(struct ks_rec_call) && size <= PACK_WORDS * WORD && !(size % WORD);
}

/* The sign goes into bit 0, so that a small step back is short too. */
static uint8_t *put_difference(uint8_t *out, uint64_t difference)
{
	uint64_t bits = difference << 1 ^ -(difference >> 63);

	for (; bits >= 0x80; bits >>= 7)
		*out++ = bits | 0x80;
	*out++ = bits;
	return out;
}

/* Returns NULL if the number does not end before @end. */
static const uint8_t *add_difference(const uint8_t *in, const uint8_t *end, uint64_t *word)
{
	uint64_t bits = 0;

	for (unsigned int shift = 0; in < end && shift < 64; shift += 7) {
		bits |= (uint64_t)(*in & 0x7f) << shift;
		if (*in++ < 0x80) {
			*word += bits >> 1 ^ -(bits & 1);
			return in;
		}
	}
	return NULL;
}

static size_t pack_call(struct packer *packer, const struct ks_rec_call *call, uint8_t *start)
{
	unsigned int index = (call->task.host_tid + 7U * call->task.cpu) % PACK_SLOTS;
	size_t nr_words = call->rec.size / WORD;
	uint64_t *slot = packer->slots[index];
	uint8_t *out = start, *changed = NULL;

	*out++ = TAG_FIRST_SLOT + index;
	/* Expect the call to take as long as the last one did. */
	slot[RETURN_WORD] += call->entry_ns - slot[ENTRY_WORD];
	for (size_t i = 0; i < nr_words; i++) {
		uint64_t word;

		if (!(i % GROUP)) {
			changed = out++;
			*changed = 0;
		}
		memcpy(&word, (const char *)call + i * WORD, WORD);
		if (word == slot[i])
			continue;
		*changed |= 1 << i % GROUP;
		out = put_difference(out, word - slot[i]);
		slot[i] = word;
	}
	return out - start;
}

size_t pack_record(struct packer *packer, const struct ks_rec *record, uint8_t *out)
{
	if (record->type == KS_REC_CALL && fits_slot(record->size))
		return pack_call(packer, (const struct ks_rec_call *)record, out);
	*out = TAG_VERBATIM;
	memcpy(out + 1, record, record->size);
	return 1 + record->size;
}

static ssize_t unpack_call(uint64_t *slot, const uint8_t *start, size_t size, uint64_t *record)
{
	const uint8_t *in = start + 1, *end = start + size;
	struct ks_rec header = { .size = WORD };
	uint64_t last_entry = slot[ENTRY_WORD];
	unsigned int changed = 0;

	for (size_t i = 0; i < header.size / WORD; i++) {
		if (!(i % GROUP)) {
			if (in == end)
				return 0;
			changed = *in++;
		}
		if (changed & 1 << i % GROUP)
			in = add_difference(in, end, &slot[i]);
		if (!in)
			return 0;
		if (i)
			continue;
		memcpy(&header, slot, sizeof(header));
		if (!fits_slot(header.size))
			return -1;
	}
	slot[RETURN_WORD] += slot[ENTRY_WORD] - last_entry;
	memcpy(record, slot, header.size);
	return in - start;
}

static ssize_t unpack_verbatim(const uint8_t *in, size_t size, uint64_t *record)
{
	struct ks_rec header;

	if (size < 1 + sizeof(header))
		return 0;
	memcpy(&header, in + 1, sizeof(header));
	if (header.size < sizeof(header) || header.size > KS_RECORD_MAX || header.size % WORD)
		return -1;
	if (size < 1 + header.size)
		return 0;
	memcpy(record, in + 1, header.size);
	return 1 + header.size;
}

ssize_t unpack_record(struct packer *packer, const uint8_t *in, size_t size, uint64_t *record)
{
	if (!size)
		return 0;
	if (*in == TAG_VERBATIM)
		return unpack_verbatim(in, size, record);
	if (*in < TAG_FIRST_SLOT || *in >= TAG_FIRST_SLOT + PACK_SLOTS)
		return -1;
	return unpack_call(packer->slots[*in - TAG_FIRST_SLOT], in, size, record);
}
