/* SPDX-License-Identifier: GPL-2.0 */
/* Finds errnos in text: by their names, and as strerror() has them in English or in our locale. */
#ifndef KRETSTACK_ANSWER_ENDING_ERRNO_TEXTS_H
#define KRETSTACK_ANSWER_ENDING_ERRNO_TEXTS_H

#include <limits.h>

#include "lib/util.h"

#define MAX_ERRNOS 4

/* All zeroes is ready for use. */
struct errno_texts {
	struct errno_text *by_first_byte[UCHAR_MAX + 1];
	bool is_filled;
};

struct errnos {
	int32_t items[MAX_ERRNOS];
	size_t count;
};

/* The first few that @line has. */
struct errnos errnos_in(struct errno_texts *texts, const char *line);
bool errnos_have(const struct errnos *errnos, int32_t error);
void errno_texts_free(struct errno_texts *texts);

#endif
