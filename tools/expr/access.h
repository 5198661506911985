/* SPDX-License-Identifier: GPL-2.0 */
/* From an expression, by way of BTF, to the offsets that the module follows. */
#ifndef KRETSTACK_EXPR_ACCESS_H
#define KRETSTACK_EXPR_ACCESS_H

#include <stdio.h>

#include "stream/expression.h"
#include "stream/meanings.h"

#include <parse/fetch.h>

struct btf;
struct btf_type;
struct map;
struct types;

/* The function whose names an expression uses. */
struct scope {
	const char *function;
	const struct prototype *prototype;	/* NULL if it has none */
	const struct btf *btf;			/* NULL likewise */
	struct map *composites;			/* for composite_recall() */
	const struct btf_type *declaration;	/* NULL likewise, and for a system call */
	const struct strings *arg_types;	/* those of --arg-types */
	bool ret_given;				/* --ret overrides the prototype */
};

/* With no types given by the user. @module and @prototype may be NULL. */
struct scope scope_for(struct types *types, const char *module, const char *function,
		       const struct prototype *prototype);

struct access {
	char source[12];		/* such as "$arg1" */
	unsigned int nr_hops;
	int32_t offsets[KS_MAX_HOPS];
	bool user[KS_MAX_HOPS];
	char type[24];			/* as the module spells it; "" for the source's own */
	unsigned int size;		/* of what is no number, at most; 0 for a number */
	struct parameter value;		/* only its type and enumerators */
};

/*
 * Resolves @expression and then the steps in @more, as walk_steps() takes them. @expression has passed
 * expression_check(), and @mistake points into it. Returns 0, and then @access
 * needs access_free(); or -1.
 */
int access_resolve(struct access *access, const struct scope *scope, const char *expression,
		   const char *more, enum wish wish, struct mistake *mistake);
void access_free(struct access *access);

/* Writes it as the module takes it. */
#define ACCESS_TEXT_SIZE 160
void access_format(const struct access *access, char text[ACCESS_TEXT_SIZE]);

/* The type id of a function's argument, or of its result if @index is -1; or 0. */
uint32_t scope_type_id(const struct scope *scope, int index);

#endif
