/* SPDX-License-Identifier: GPL-2.0 */
/* Values as people type them. Each returns false, and says nothing, if @text is not one. */
#ifndef KRETSTACK_LIB_PARSE_H
#define KRETSTACK_LIB_PARSE_H

#include "util.h"

/* Decimal, with no sign. */
bool parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number);
/* "1.5s", "200 us". A bare number is in units of @bare_ns, or refused if that is 0. */
bool parse_duration(const char *text, uint64_t bare_ns, uint64_t *ns);
/* "512K", "16M", "1GiB"; a bare number is in KiB. */
bool parse_size(const char *text, uint64_t *kb);

/* Adds the words of @text, which commas or spaces separate. */
void split_words(struct strings *words, const char *text);

/* Adds the patterns in a file, or in standard input for "-". Returns 0, or -1 after reporting. */
int read_patterns(struct strings *patterns, const char *path);

#endif
