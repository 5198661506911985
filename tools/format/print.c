// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "lib/memory.h"
#include "lib/util.h"
#include "print.h"

size_t print_padded(FILE *file, uint64_t number, size_t digits)
{
	char reversed[20];
	size_t count = 0;

	do {
		reversed[count++] = (char)('0' + number % 10);
		number /= 10;
	} while (number || count < digits);
	for (size_t i = count; i--;)
		putc_unlocked(reversed[i], file);
	return count;
}

void print_signed(FILE *file, int64_t number)
{
	if (number < 0)
		putc_unlocked('-', file);
	print_unsigned(file, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void print_hex(FILE *file, uint64_t number)
{
	print_string(file, "0x");
	for (int shift = (63 - __builtin_clzll(number | 1)) & ~3; shift >= 0; shift -= 4)
		putc_unlocked("0123456789abcdef"[number >> shift & 0xf], file);
}

FILE *rendering_open(struct rendering *rendering)
{
	FILE *file = open_memstream(&rendering->bytes, &rendering->size);

	if (!file)
		out_of_memory();
	return file;
}

void rendering_close(FILE *file)
{
	long size = ftell(file);

	if (size < 0 || fclose(file))
		out_of_memory();
	memory_charge(size);
}

void rendering_print(FILE *file, struct rendering *rendering, bool is_new)
{
	fwrite_unlocked(rendering->bytes, 1, rendering->size, file);
	if (!is_new || memory_level() < MEMORY_TIGHT)
		return;
	free(rendering->bytes);
	*rendering = (struct rendering){};
}
