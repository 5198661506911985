/* SPDX-License-Identifier: GPL-2.0 */
/* Makes arbitrary bytes safe for a terminal, a line of text or JSON. */
#ifndef KRETSTACK_LIB_ESCAPE_H
#define KRETSTACK_LIB_ESCAPE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The length of the UTF-8 character at @bytes, or 0 if it is not a valid one. */
size_t utf8_decode(const char *bytes, size_t length, uint32_t *code);

/* False for controls, and for what breaks a line or reverses its direction. */
bool is_harmless(uint32_t code);

/* C escapes for all but harmless characters, and for those in @also. Returns the columns. */
size_t escape_bytes(FILE *file, const char *bytes, size_t length, const char *also);

/* For a message, whose own quotes and backslashes stay as they are. */
void escape_controls(FILE *file, const char *string);

/* For text that has no controls: up to @most characters, in ASCII, fit for an element or an attribute. */
void escape_xml(FILE *file, const char *text, size_t length, size_t most);

#endif
