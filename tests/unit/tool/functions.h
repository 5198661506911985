/* SPDX-License-Identifier: GPL-2.0 */
/* Small x86-64 functions for the analyser to read, which sketches can name. They are never run. */
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include "analysis/analysis.h"
#include "sketch.h"

#ifdef __x86_64__
/* Code that cannot be probed, as a thunk or a function in lib/. */
#define UNTRACED(name, body) \
	asm(".pushsection sketch_code, \"ax\"\n" #name ": " body "\n1: int3\n" \
	    ".section .rodata\n9: .asciz \"" #name "\"\n" \
	    ".section sketch_table, \"aw\"\n.quad 9b, " #name ", 1b\n.popsection")
/* It starts with the call that ftrace puts there. */
#define FUNCTION(name, body) UNTRACED(name, "call 1f\n" body)

struct sketch_function {
	const char *name;
	uint64_t address;
	uint64_t end;
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
extern const struct sketch_function __start_sketch_table[], __stop_sketch_table[];
extern const char __start_sketch_code[], __stop_sketch_code[];
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static inline struct analysis functions_analysis(void)
{
	struct analysis analysis = {};

	code_add(&analysis.code, (uintptr_t)__start_sketch_code, __start_sketch_code,
		 (uintptr_t)__stop_sketch_code - (uintptr_t)__start_sketch_code);
	return analysis;
}

static inline const struct sketch_function *functions_find(const char *name)
{
	for (const struct sketch_function *at = __start_sketch_table; at != __stop_sketch_table; at++)
		if (!strcmp(at->name, name))
			return at;
	return NULL;
}

/* Instruction number @count of @operation, from 1, and in @before the address of the one before. */
static inline struct instruction functions_nth(const char *name, enum operation operation,
					       unsigned int count, uint64_t *before)
{
	struct analysis analysis = functions_analysis();
	struct instruction found = *code_at(&analysis.code, functions_find(name)->address);

	while (count) {
		*before = found.address;
		found = *code_at(&analysis.code, next_address(&found));
		count -= found.operation == operation;
	}
	analysis_free(&analysis);
	return found;
}

/* These two are for struct sketch. */
static inline uint64_t functions_address(const char *name, unsigned int call)
{
	const struct sketch_function *function = functions_find(name);
	struct instruction found;

	if (!function)
		return 0;
	if (!call || call == SKETCH_END)
		return call ? function->end : function->address;
	found = functions_nth(name, OP_CALL, call, &(uint64_t){ 0 });
	return next_address(&found);
}

static inline void functions_hits(const char *name, unsigned int jump, bool taken,
				  struct ks_rec_branch hits[2])
{
	uint64_t before = 0;
	struct instruction found = functions_nth(name, OP_JUMP_IF, jump, &before);

	hits[0].from = before;
	hits[1].from = found.address;
	while (arch_x86.holds(found.condition, hits[1].flags) != taken)
		hits[1].flags++;
}
#endif

#endif
