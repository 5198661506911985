/* SPDX-License-Identifier: GPL-2.0 */
/* [MODULE:]FUNCTION[@ADDRESS], where the names may be globs; or :FILE or MODULE::FILE. */
#ifndef KRETSTACK_SELECT_PATTERN_H
#define KRETSTACK_SELECT_PATTERN_H

#include "lib/parse.h"

/* As a MODULE, it means the kernel proper. */
#define VMLINUX "vmlinux"

struct pattern {
	const char *text;
	char *module;			/* NULL for any */
	char *function;
	uint64_t address;
	const char *source;		/* a glob of files, in @text; then @function is "*" */
};

struct patterns {
	struct pattern *items;
	size_t count;
};

/* @text must outlive the pattern. Returns false if it is not one; free it either way. */
bool pattern_parse(struct pattern *pattern, const char *text);
void pattern_free(struct pattern *pattern);
/* The same for a list. Returns 0, or -1 after reporting. */
int patterns_parse(struct patterns *patterns, const struct strings *texts);
void patterns_free(struct patterns *patterns);

/* @module is NULL in the kernel proper. A clone also matches by the name that it came from. */
bool pattern_matches(const struct pattern *pattern, const char *module, const char *function);
bool pattern_matches_module(const struct pattern *pattern, const char *module);
bool patterns_match(const struct patterns *patterns, const char *module, const char *function);

/* A glob for the clones of what it matches, to be freed; or NULL if it matches those itself. */
char *pattern_clones(const struct pattern *pattern);

/* Padding, cold parts and labels: symbols that no call enters. */
bool is_fragment(const char *name);
/* Is @name the compiler's copy of @function, such as function.isra.0? */
bool is_clone_of(const char *name, const char *function);

/* All of a symbol, but for the suffix of NAME.llvm.N. */
size_t source_name_length(const char *name);

/* ThinLTO renames a static function that another file comes to call. It is no clone. */
static inline bool is_promoted(const char *name)
{
	return name[source_name_length(name)];
}

#endif
