/* SPDX-License-Identifier: GPL-2.0 */
/* A way to one value of a call, such as +8(+0($arg2)):u32, and lists of them with names. */
#ifndef _KS_FETCH_H
#define _KS_FETCH_H

#include <uapi/kretstack_value.h>

#include "lib/error.h"

#define KS_FIELDS_LEN	1024	/* of a list, with the NUL */
#define KS_MAX_HOPS	8
/* The most that a call's arguments, its fields and its condition can take together. */
#define KS_MAX_ROOM	2560
/* sizeof(struct sockaddr_un) */
#define KS_SOCKADDR_MAX	110

enum ks_source {
	KS_SOURCE_CONSTANT,
	KS_SOURCE_ARG,
	KS_SOURCE_RETVAL,
	KS_SOURCE_PID,
	KS_SOURCE_COMM,
};

enum ks_shape {
	KS_SHAPE_NUMBER,
	KS_SHAPE_BIG_ENDIAN,
	KS_SHAPE_STRING,	/* up to a NUL */
	KS_SHAPE_CHARS,		/* up to a NUL, or to the end of its array */
	KS_SHAPE_BYTES,
	KS_SHAPE_SOCKADDR,	/* as many bytes as its family uses */
};

/*
 * Each hop adds its offset to a pointer. The last gives the value's address, and the
 * others that of the next pointer. What is no number has at least one, but for $comm.
 */
struct ks_fetch {
	__u8 source;		/* enum ks_source */
	__u8 shape;		/* enum ks_shape */
	__u8 type;		/* as in a probe record */
	__u8 size;		/* the bytes to read, at most */
	__u8 shift;		/* of a bit field */
	__u8 width;		/* likewise, and 0 for anything else */
	__u8 nr_hops;
	__u8 user_hops;		/* a bit for each that reads only user memory */
	__u64 operand;		/* the constant, or the argument's index */
	__s32 offsets[KS_MAX_HOPS];
};

struct ks_field {
	struct ks_fetch fetch;
	const char *name;	/* in the text of its list, so with no NUL */
	unsigned int name_len;
};

int ks_fetch_parse(struct ks_fetch *fetch, const char *text, size_t len, struct ks_error *err);
int ks_fields_parse(struct ks_field *fields, const char *text, struct ks_error *err);

static inline bool ks_fetch_is_number(const struct ks_fetch *fetch)
{
	return fetch->shape <= KS_SHAPE_BIG_ENDIAN;
}

/* A plain $retval has the type @ret of its function. */
static inline unsigned int ks_fetch_type(const struct ks_fetch *fetch, enum ks_type ret)
{
	if (fetch->type == KS_TYPE_AUTO && fetch->source == KS_SOURCE_RETVAL && !fetch->nr_hops)
		return ret;
	return fetch->type;
}

#endif /* _KS_FETCH_H */
