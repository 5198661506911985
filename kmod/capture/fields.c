// SPDX-License-Identifier: GPL-2.0
/*
 * A field that cannot be had at entry holds its place until the return: one that starts
 * from $retval, and one in a user page that is not present, which keeps its address.
 */

#include "fields.h"

/* The byte after a string's last tells whether it was cut. */
static size_t bytes_room(const struct ks_fetch *fetch)
{
	return max_t(size_t, fetch->size + 1, sizeof(u64));
}

static size_t field_room(const struct ks_fetch *fetch)
{
	return ks_string_size(ks_fetch_is_number(fetch) ? sizeof(u64) : bytes_room(fetch));
}

/* The most that the fields of @plan, which may be NULL, ever take. */
size_t ks_fields_room(const struct ks_plan *plan)
{
	size_t room = 0;

	for (unsigned int i = 0; plan && i < plan->nr; i++)
		room += field_room(&plan->fields[i].fetch);
	return room;
}

static size_t save_word(struct ks_rec_string *field, u64 word, u16 flags)
{
	memcpy(field->bytes, &word, sizeof(word));
	return ks_string_close(field, sizeof(word), flags);
}

static size_t save_field(struct ks_rec_string *field, const struct ks_fetch *fetch,
			 struct ks_place place, enum ks_type ret)
{
	int length;
	u64 raw;

	if (ks_fetch_is_number(fetch)) {
		if (!ks_read_number(fetch, place, &raw))
			return ks_string_close(field, 0, KS_STRING_FAULT);
		return save_word(field, ks_value_of(ks_fetch_type(fetch, ret), raw).bits, 0);
	}

	if (place.space == KS_SPACE_NULL && fetch->shape == KS_SHAPE_STRING &&
	    !fetch->offsets[fetch->nr_hops - 1])
		return ks_string_close(field, 0, KS_STRING_FAULT | KS_STRING_NULL);

	length = ks_read_bytes(fetch, place, field->bytes, bytes_room(fetch));
	if (length < 0)
		return ks_string_close(field, 0, KS_STRING_FAULT);
	if (length > fetch->size)
		return ks_string_close(field, fetch->size, KS_STRING_TRUNCATED);
	return ks_string_close(field, length, 0);
}

/* As with "char *name" or "struct sockaddr *addr", where only a __user says whose memory it is. */
static bool is_whole_argument(const struct ks_fetch *fetch)
{
	return fetch->source == KS_SOURCE_ARG && fetch->nr_hops == 1 && !fetch->offsets[0] &&
	       (fetch->shape == KS_SHAPE_STRING || fetch->shape == KS_SHAPE_SOCKADDR);
}

/*
 * At entry. Gives the size, and sets @retry if a user page was not present. @doubtful gets a
 * bit for each field that is what an argument points to in the kernel.
 */
size_t ks_fields_save(const struct ks_plan *plan, const struct ks_origin *origin, void *dst,
		      bool *retry, u32 *doubtful)
{
	size_t used = 0;

	for (unsigned int i = 0; i < plan->nr; i++) {
		const struct ks_fetch *fetch = &plan->fields[i].fetch;
		struct ks_rec_string *field = dst + used;
		struct ks_place place;
		size_t size;

		if (fetch->source == KS_SOURCE_RETVAL) {
			used += ks_string_close(field, 0, KS_STRING_FAULT | KS_STRING_PENDING);
			continue;
		}

		place = ks_read_place(fetch, origin);
		size = save_field(field, fetch, place, origin->ret);
		if (field->flags & KS_STRING_FAULT && place.space == KS_SPACE_USER) {
			size = save_word(field, place.at, KS_STRING_FAULT);
			*retry = true;
		}
		if (place.space == KS_SPACE_KERNEL && is_whole_argument(fetch))
			*doubtful |= BIT(i);
		used += size;
	}
	return used;
}

static bool is_unfinished(const struct ks_rec_string *field)
{
	return field->flags & KS_STRING_PENDING || (field->flags & KS_STRING_FAULT && field->length);
}

static size_t finish_field(struct ks_rec_string *field, const struct ks_fetch *fetch,
			   const struct ks_origin *origin, bool retry, u16 retry_flags)
{
	struct ks_place place = { .space = retry ? KS_SPACE_USER : KS_SPACE_NONE };
	size_t size;

	if (field->flags & KS_STRING_PENDING)
		return save_field(field, fetch, ks_read_place(fetch, origin), origin->ret);

	memcpy(&place.at, field->bytes, sizeof(place.at));
	size = save_field(field, fetch, place, origin->ret);
	if (!(field->flags & KS_STRING_FAULT))
		field->flags |= retry_flags;
	return size;
}

size_t ks_fields_size(const struct ks_plan *plan, const void *fields)
{
	size_t size = 0;

	for (unsigned int i = 0; i < plan->nr; i++)
		size += ks_string_size(((const struct ks_rec_string *)(fields + size))->length);
	return size;
}

/*
 * At return. User memory is read again only with @retry, and a field that is had in
 * that way gets @retry_flags. Gives the new size.
 */
size_t ks_fields_finish(const struct ks_plan *plan, const struct ks_origin *origin, void *fields,
			bool retry, u16 retry_flags)
{
	size_t tail = ks_fields_size(plan, fields);
	void *at = fields;

	for (unsigned int i = 0; i < plan->nr; i++) {
		const struct ks_fetch *fetch = &plan->fields[i].fetch;
		struct ks_rec_string *field = at;
		size_t size = ks_string_size(field->length);

		tail -= size;
		if (is_unfinished(field)) {
			memmove(at + field_room(fetch), at + size, tail);
			size = finish_field(field, fetch, origin, retry, retry_flags);
			memmove(at + size, at + field_room(fetch), tail);
		}
		at += size;
	}
	return at - fields;
}
