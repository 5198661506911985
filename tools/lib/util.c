// SPDX-License-Identifier: GPL-2.0
#include <malloc.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "escape.h"
#include "memory.h"
#include "util.h"

void out_of_memory(void)
{
	fputs("kretstack: out of memory\n", stderr);
	exit(EXIT_FAILURE);
}

static void *checked(void *memory)
{
	if (!memory)
		out_of_memory();
	memory_charge(malloc_usable_size(memory));
	return memory;
}

char *xvasprintf(const char *format, va_list args)
{
	char *string;

	return checked(vasprintf(&string, format, args) < 0 ? NULL : string);
}

int log_message(const char *prefix, const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	fprintf(stderr, "kretstack: %s", prefix);
	escape_controls(stderr, text);
	fputc('\n', stderr);
	free(text);
	return -1;
}

void progress(const char *format, ...)
{
	va_list args;

	if (!isatty(STDERR_FILENO))
		return;
	va_start(args, format);
	fputs("\rkretstack: ", stderr);
	vfprintf(stderr, format, args);
	fputs("\033[K", stderr);
	fflush(stderr);
	va_end(args);
}

void progress_end(void)
{
	if (isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
	fflush(stderr);
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ?: 1, size ?: 1));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, count ?: 1, size ?: 1));
}

void *xmemdup(const void *bytes, size_t size)
{
	return memcpy(checked(malloc(size ?: 1)), bytes, size);
}

char *xstrdup(const char *string)
{
	return checked(strdup(string));
}

char *xstrndup(const char *string, size_t length)
{
	return checked(strndup(string, length));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *string;

	va_start(args, format);
	string = xvasprintf(format, args);
	va_end(args);
	return string;
}

void *xgrow(void *array, size_t count, size_t size)
{
	/* The capacity is the next power of two, so it need not be stored. */
	if (count & (count - 1))
		return array;
	return xreallocarray(array, count ? 2 * count : 1, size);
}

void xtsearch(const void *item, void **tree, int (*compare)(const void *a, const void *b))
{
	if (!tsearch(item, tree, compare))
		out_of_memory();
	memory_charge(4 * sizeof(void *));
}

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

uint64_t realtime_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void strings_take(struct strings *list, char *string)
{
	list->items = xgrow(list->items, list->count, sizeof(*list->items));
	list->items[list->count++] = string;
}

void strings_add(struct strings *list, const char *string)
{
	strings_take(list, xstrdup(string));
}

bool strings_contain(const struct strings *list, const char *string)
{
	for (size_t i = 0; i < list->count; i++)
		if (!strcmp(list->items[i], string))
			return true;
	return false;
}

void strings_add_once(struct strings *list, const char *string)
{
	if (!strings_contain(list, string))
		strings_add(list, string);
}

char *strings_join(const struct strings *list, const char *separator)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; i < list->count; i++)
		size += strlen(separator) + strlen(list->items[i]);
	text = xcalloc(1, size);
	end = text;
	for (size_t i = 0; i < list->count; i++)
		end = stpcpy(stpcpy(end, i ? separator : ""), list->items[i]);
	return text;
}

void strings_free(struct strings *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->items[i]);
	free(list->items);
	*list = (struct strings){};
}
