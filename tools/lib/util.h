/* SPDX-License-Identifier: GPL-2.0 */
/* Messages, memory and small containers. */
#ifndef KRETSTACK_LIB_UTIL_H
#define KRETSTACK_LIB_UTIL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define container_of(ptr, type, member) ((type *)((char *)(ptr) - offsetof(type, member)))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define UNUSED __attribute__((unused))

#define NS_PER_US	1000ULL
#define NS_PER_MS	1000000ULL
#define NS_PER_S	1000000000ULL

/*
 * A line on standard error, after "kretstack: ", with control bytes escaped.
 * Whoever finds a failure reports it with fail(), which returns -1; callers
 * only pass that on.
 */
PRINTF_LIKE(2, 3) int log_message(const char *prefix, const char *format, ...);
#define note(...)	((void)log_message("", __VA_ARGS__))
#define warning(...)	((void)log_message("warning: ", __VA_ARGS__))
#define fail(...)	log_message("", __VA_ARGS__)

/* A line on standard error that the next one replaces, if that is a terminal. */
PRINTF_LIKE(1, 2) void progress(const char *format, ...);
void progress_end(void);

/* These charge memory.h's budget. They exit when memory runs out; the kernel removes the probes. */
_Noreturn void out_of_memory(void);
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);
void *xmemdup(const void *bytes, size_t size);
char *xstrdup(const char *string);
char *xstrndup(const char *string, size_t length);
PRINTF_LIKE(1, 2) char *xasprintf(const char *format, ...);
PRINTF_LIKE(1, 0) char *xvasprintf(const char *format, va_list args);

/* Makes room for element @count of an array that only ever grew through this. */
void *xgrow(void *array, size_t count, size_t size);

/* Adds @item to a tree of <search.h>. */
void xtsearch(const void *item, void **tree, int (*compare)(const void *a, const void *b));

uint64_t monotonic_ns(void);
/* Since 1970. */
uint64_t realtime_ns(void);

static inline double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

static inline int compare_numbers(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t clamp_u64(uint64_t value, uint64_t least, uint64_t most)
{
	return value < least ? least : min_u64(value, most);
}

/* The ending of an English plural. */
static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* A list that owns its strings. All zeroes is an empty one. */
struct strings {
	char **items;
	size_t count;
};

void strings_add(struct strings *list, const char *string);
/* @string is from malloc(), and becomes the list's. */
void strings_take(struct strings *list, char *string);
void strings_add_once(struct strings *list, const char *string);
bool strings_contain(const struct strings *list, const char *string);
/* Returns a string to free(). */
char *strings_join(const struct strings *list, const char *separator);
void strings_free(struct strings *list);

#endif
