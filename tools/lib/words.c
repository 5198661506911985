// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "words.h"

static bool is_name_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || byte == '-' || byte == '/';
}

bool text_has_name(const char *text, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = text; length && (at = strstr(at, name)); at++) {
		const char *end = at + length;
		/* A program may print a relative path with a directory before it. */
		bool starts = at == text || !is_name_byte(at[-1]) || (at[-1] == '/' && *name != '/');

		if (starts && !is_name_byte(*end) && !(*end == '.' && isalnum((unsigned char)end[1])))
			return true;
	}
	return false;
}

bool text_has_number(const char *text, const char *before, unsigned int number)
{
	for (const char *at = text; (at = strstr(at, before)); at++) {
		const char *digits = at + strlen(before);

		/* "ppid=12" has no "pid=12". */
		if (at != text && isalpha((unsigned char)at[-1]) && isalpha((unsigned char)*before))
			continue;
		if (isdigit((unsigned char)*digits) && strtoul(digits, NULL, 10) == number)
			return true;
	}
	return false;
}
