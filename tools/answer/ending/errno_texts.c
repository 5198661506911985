// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "errno_texts.h"

struct errno_text {
	struct errno_text *next;
	int32_t error;
	bool is_name;			/* its case matters: "Exdev" is none */
	size_t length;
	char text[];
};

static void add_text(struct errno_texts *texts, int32_t error, const char *text, bool is_name)
{
	struct errno_text **first = &texts->by_first_byte[tolower((unsigned char)*text)];
	struct errno_text *new = xcalloc(1, sizeof(*new) + strlen(text) + 1);

	*new = (struct errno_text){ *first, error, is_name, strlen(text) };
	memcpy(new->text, text, new->length);
	*first = new;
}

static void fill(struct errno_texts *texts)
{
	locale_t locale = newlocale(LC_MESSAGES_MASK | LC_CTYPE_MASK, "", 0);

	for (int32_t error = EPERM; error <= EHWPOISON; error++) {
		if (!strerrorname_np(error))
			continue;
		add_text(texts, error, strerrorname_np(error), true);
		add_text(texts, error, strerrordesc_np(error), false);
		if (locale && strcmp(strerror_l(error, locale), strerrordesc_np(error)) != 0)
			add_text(texts, error, strerror_l(error, locale), false);
	}
	if (locale)
		freelocale(locale);
	texts->is_filled = true;
}

/* The longest, since "No such device" begins "No such device or address". Or NULL. */
static const struct errno_text *text_at(const struct errno_texts *texts, const char *at)
{
	const struct errno_text *best = NULL;

	for (const struct errno_text *one = texts->by_first_byte[tolower((unsigned char)*at)]; one;
	     one = one->next)
		if (!(one->is_name ? strncmp : strncasecmp)(at, one->text, one->length) &&
		    !isalnum((unsigned char)at[one->length]) && (!best || one->length > best->length))
			best = one;
	return best;
}

bool errnos_have(const struct errnos *errnos, int32_t error)
{
	for (size_t i = 0; i < errnos->count; i++)
		if (errnos->items[i] == error)
			return true;
	return false;
}

struct errnos errnos_in(struct errno_texts *texts, const char *line)
{
	struct errnos found = {};

	if (!texts->is_filled)
		fill(texts);
	for (const char *at = line; *at && found.count < MAX_ERRNOS; at++) {
		const struct errno_text *text;

		if (at != line && isalnum((unsigned char)at[-1]))
			continue;
		text = text_at(texts, at);
		if (!text)
			continue;
		if (!errnos_have(&found, text->error))
			found.items[found.count++] = text->error;
		at += text->length - 1;
	}
	return found;
}

void errno_texts_free(struct errno_texts *texts)
{
	for (size_t i = 0; i < ARRAY_SIZE(texts->by_first_byte); i++) {
		for (struct errno_text *text = texts->by_first_byte[i], *next; text; text = next) {
			next = text->next;
			free(text);
		}
	}
	*texts = (struct errno_texts){};
}
