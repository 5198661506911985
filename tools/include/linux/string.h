/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _HOST_LINUX_STRING_H
#define _HOST_LINUX_STRING_H

#include <linux/kernel.h>
#include <string.h>

static inline char *strim(char *text)
{
	size_t len = strlen(text);

	while (len && isspace((unsigned char)text[len - 1]))
		text[--len] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

static inline int match_string(const char *const *words, size_t nr, const char *text)
{
	for (size_t i = 0; i < nr; i++)
		if (!strcmp(words[i], text))
			return i;
	return -EINVAL;
}

#endif
