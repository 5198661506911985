/* SPDX-License-Identifier: GPL-2.0 */
/* Saves the fields of a fetch setting, laid out as in a record. */
#ifndef _KS_FIELDS_H
#define _KS_FIELDS_H

#include "read.h"

size_t ks_fields_room(const struct ks_plan *plan);
size_t ks_fields_save(const struct ks_plan *plan, const struct ks_origin *origin, void *dst,
		      bool *retry, u32 *doubtful);
size_t ks_fields_size(const struct ks_plan *plan, const void *fields);
size_t ks_fields_finish(const struct ks_plan *plan, const struct ks_origin *origin, void *fields,
			bool retry, u16 retry_flags);

/**
 * ks_string_size() - give the size of a struct ks_rec_string
 * @length: its bytes of text
 *
 * Context: Any.
 * Return: bytes, with the padding.
 */
static inline size_t ks_string_size(size_t length)
{
	return ALIGN(sizeof(struct ks_rec_string) + length, sizeof(u32));
}

/* Sets the head of a string whose bytes are in place, and pads it. Gives its size. */
static inline size_t ks_string_close(struct ks_rec_string *string, size_t length, u16 flags)
{
	size_t size = ks_string_size(length);

	string->length = length;
	string->flags = flags;
	memset(string->bytes + length, 0, size - sizeof(*string) - length);
	return size;
}

#endif /* _KS_FIELDS_H */
