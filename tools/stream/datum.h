/* SPDX-License-Identifier: GPL-2.0 */
/* The values that were saved of a call, in one form: its arguments, its fields and its task. */
#ifndef KRETSTACK_STREAM_DATUM_H
#define KRETSTACK_STREAM_DATUM_H

#include "lib/util.h"
#include "model.h"

struct cursor;

enum datum_kind {
	DATUM_NUMBER,
	DATUM_STRING,		/* @saved, which may be NULL or a fault */
	DATUM_TEXT,		/* @text: an address, or bytes in hex */
	DATUM_FAULT,
	DATUM_PENDING,		/* the call has not returned */
};

/* It points into its call. */
struct datum {
	enum datum_kind kind;
	unsigned int type;		/* as in a probe record */
	struct ks_value number;
	const struct parameter *parameter;	/* for the names of its values; or NULL */
	struct argument saved;
	char text[3 * KS_STRING_MAX + 1];
};

/* A pointer to a string, or to a struct with a meaning, can be taken for either. */
enum wish { WISH_ANY, WISH_NUMBER, WISH_STRING };

PRINTF_LIKE(2, 3) void datum_printf(struct datum *datum, const char *format, ...);
/* The name of its value, or NULL. */
const char *datum_enumerator(const struct datum *datum);

void call_field(const struct call *call, unsigned int index, struct datum *datum);
/* What argument @index points to. Returns false if that is not known. */
bool call_meaning(const struct call *call, unsigned int index, struct datum *datum);
/* Finds a field, an argument, "ret", "$pid" or "$comm". Returns false if it was not saved. */
bool call_lookup(const struct call *call, const char *name, enum wish wish, struct datum *datum);

/* The index that "argN" or the name of one of @prototype's arguments stands for, or -1. */
int argument_index(const struct prototype *prototype, const char *name, size_t length);

/* For the decoder. These return false if the record ends too soon. */
bool take_field_names(struct cursor *cursor, struct probe *probe, unsigned int count);
bool take_fields(struct cursor *cursor, const struct probe *probe, struct bytes *fields);

#endif
