/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the parts of a record, and never past its end. */
#ifndef KRETSTACK_STREAM_CURSOR_H
#define KRETSTACK_STREAM_CURSOR_H

#include <string.h>

#include "datum.h"

/* The part of a record that has not been read yet. */
struct cursor {
	const char *at;
	const char *end;
};

static inline struct cursor cursor_at(const void *record, size_t offset)
{
	const struct ks_rec *rec = record;

	if (offset > rec->size)
		offset = rec->size;
	return (struct cursor){ (const char *)record + offset, (const char *)record + rec->size };
}

/* Returns NULL if fewer than @size bytes are left. */
static inline const void *take(struct cursor *cursor, size_t size)
{
	const char *start = cursor->at;

	if (size > (size_t)(cursor->end - start))
		return NULL;
	cursor->at += size;
	return start;
}

static inline const char *take_string(struct cursor *cursor)
{
	return take(cursor, strnlen(cursor->at, cursor->end - cursor->at) + 1);
}

static inline bool take_text(struct cursor *cursor, struct argument *argument)
{
	const struct ks_rec_string *string = take(cursor, sizeof(*string));

	if (!string || !take(cursor, (string->length + 3) & ~3))
		return false;
	argument->bytes = string->bytes;
	argument->length = string->length;
	argument->fault = string->flags & KS_STRING_FAULT;
	argument->at_return = string->flags & KS_STRING_AT_RETURN;
	argument->truncated = string->flags & KS_STRING_TRUNCATED;
	argument->withheld = 0;
	if (string->flags & KS_STRING_WITHHELD && string->length)
		memcpy(&argument->withheld, string->bytes, sizeof(argument->withheld));
	return true;
}

/* Takes a node with what follows it. Returns NULL if its size is impossible. */
static inline const struct ks_rec_node *take_node(struct cursor *cursor)
{
	const struct ks_rec_node *node = take(cursor, sizeof(*node));

	if (!node || node->size < sizeof(*node) || node->size % KS_RECORD_ALIGN)
		return NULL;
	return take(cursor, node->size - sizeof(*node)) ? node : NULL;
}

/* Returns NULL, or the name of what is missing. */
static inline const char *take_args(struct cursor *cursor, const struct probe *probe,
				    struct argument args[KS_MAX_ARGS], struct bytes *fields)
{
	const __u64 *raw = take(cursor, probe->nr_args * sizeof(*raw));

	if (!raw)
		return "its arguments";
	for (size_t i = 0; i < probe->nr_args; i++) {
		args[i] = (struct argument){ .raw = raw[i] };
		if (ks_type_is_string(probe->args[i]) && !take_text(cursor, &args[i]))
			return "a string";
	}
	*fields = (struct bytes){};
	return !probe->nr_fields || take_fields(cursor, probe, fields) ? NULL : "a field";
}

#endif
