/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Quick tests of text. Arming every function takes a line for each, and the kernel's
 * strspn(), strcspn() and strcasecmp() would be most of the cost of parsing those.
 */
#ifndef _KS_TEXT_H
#define _KS_TEXT_H

#include <linux/string.h>

static inline bool ks_is_word_char(char c)
{
	return (c >= 'a' && c <= 'z') || c == '_' || (c >= '0' && c <= '9') ||
	       (c >= 'A' && c <= 'Z');
}

/* The length of @text up to @end, or all of it. */
static inline size_t ks_length_before(const char *text, char end)
{
	const char *at = text;

	while (*at && *at != end)
		at++;
	return at - text;
}

/* Whether @text is @word in any case. @word begins with two small letters or digits. */
static inline bool ks_is_word(const char *text, const char *word)
{
	const char small = 'a' - 'A';

	return (text[0] | small) == word[0] && (text[1] | small) == word[1] && !strcasecmp(text, word);
}

#endif /* _KS_TEXT_H */
