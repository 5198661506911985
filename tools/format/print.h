/* SPDX-License-Identifier: GPL-2.0 */
/* Printing for what is done on every call, where printf() would cost more than the probe. */
#ifndef KRETSTACK_FORMAT_PRINT_H
#define KRETSTACK_FORMAT_PRINT_H

#include <stdio.h>

#include "stream/model.h"

/* The pieces are a few bytes each, too few to pay for a call of fputs(). */
static inline void print_string(FILE *file, const char *string)
{
	while (*string)
		putc_unlocked(*string++, file);
}

/* Pads with zeroes to @digits, at most 20. Returns the columns taken. */
size_t print_padded(FILE *file, uint64_t number, size_t digits);

static inline size_t print_unsigned(FILE *file, uint64_t number)
{
	return print_padded(file, number, 1);
}

void print_signed(FILE *file, int64_t number);
/* With "0x". */
void print_hex(FILE *file, uint64_t number);

/*
 * A stream whose bytes are in @rendering after rendering_close(). Open one at a time: its buffer
 * starts at 8 KB, and would shrink to a hole that no later stream can use and no budget sees.
 */
FILE *rendering_open(struct rendering *rendering);
void rendering_close(FILE *file);
/* For one that is cached. If it @is_new, it is kept only if there is memory to spare. */
void rendering_print(FILE *file, struct rendering *rendering, bool is_new);

#endif
