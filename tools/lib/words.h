/* SPDX-License-Identifier: GPL-2.0 */
/* Looks for names in text that people and programs have written. */
#ifndef KRETSTACK_LIB_WORDS_H
#define KRETSTACK_LIB_WORDS_H

#include <stdbool.h>

/* Whether @text has the path or name whole, and not as a part of a longer one. */
bool text_has_name(const char *text, const char *name);

/* The same for a decimal number that follows @before, as in "pid=12". */
bool text_has_number(const char *text, const char *before, unsigned int number);

#endif
