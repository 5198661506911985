/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Builds the terms of a test by hand, and explains them. The kernel is a C file, for its DWARF
 * and BTF, and a list of symbols.
 */
#ifndef EXPLAINED_H
#define EXPLAINED_H

#include <stdio.h>

#include "explain/dictionary.h"
#include "explain/explanation.h"
#include "scene.h"
#include "select/types.h"

#define TEXT_START	0xffffffff81000000ULL
#define DATA_START	0xffffffff82000000ULL
#define HEAP		0xffff888012340000ULL
#define MAX_CALLS	12

static struct {
	char *directory;
	char *kallsyms;
	struct types types;
	struct dictionary *dictionary;

	/* The call that is explained, then its callees. */
	struct node calls[MAX_CALLS];
	struct probe probes[MAX_CALLS];
	size_t nr_calls;
	struct stack *stack;
	struct decision decision;
	struct explanation explanation;
} world;

#define TERMS	(&world.decision.terms)
#define TEST	world.decision.candidates[0].tests

static inline void write_file(const char *name, const char *text)
{
	char *path = xasprintf("%s/%s", world.directory, name);
	FILE *file = fopen(path, "we");

	assert_non_null(file);
	fputs(text, file);
	fclose(file);
	free(path);
}

static inline int shell(const char *commands)
{
	return system(commands); /* NOLINT(cert-env33-c): the commands are constants. */
}

static inline void open_dictionary(struct dictionary_settings settings)
{
	settings.kallsyms = world.kallsyms;
	settings.btf_directory = world.directory;
	dictionary_close(world.dictionary);
	world.dictionary = dictionary_open(&settings);
}

static inline int build_kernel(const char *source, const char *kallsyms)
{
	world.directory = xstrdup("/tmp/kretstack-kernel-XXXXXX");
	if (!mkdtemp(world.directory) || setenv("KERNEL", world.directory, 1))
		return -1;
	write_file("kernel.c", source);
	write_file("kallsyms", kallsyms);
	world.kallsyms = xasprintf("%s/kallsyms", world.directory);
	world.types.directory = world.directory;
	open_dictionary((struct dictionary_settings){});
	return shell("set -e; cd \"$KERNEL\"; gcc -g -O2 -fno-ipa-icf -fno-pie -c kernel.c\n"
		     "ld -e 0 kernel.o -o kernel; pahole --btf_encode_detached=vmlinux kernel");
}

static inline void end_call(void)
{
	for (size_t i = 0; i < world.nr_calls; i++)
		prototype_free((struct prototype *)world.probes[i].prototype);
	world.nr_calls = 0;
	explanation_free(&world.explanation);
	terms_free(TERMS);
	stack_free(world.stack);
	world.stack = NULL;
}

static inline int remove_kernel(void **state UNUSED)
{
	end_call();
	dictionary_close(world.dictionary);
	types_free(&world.types);
	free(world.kallsyms);
	free(world.directory);
	return shell("rm -r \"$KERNEL\"");
}

static inline struct node *add_call(const char *function, int64_t result)
{
	struct probe *probe = &world.probes[world.nr_calls];
	struct node *node = &world.calls[world.nr_calls];

	assert_true(world.nr_calls++ < MAX_CALLS);
	*probe = (struct probe){ .function = (char *)function, .address = TEXT_START,
				 .prototype = types_lookup(&world.types, NULL, NULL, function, NULL) };
	if (probe->prototype)
		probe->ret = probe->prototype->ret.type;
	*node = (struct node){ .probe = probe, .stack = world.stack, .kind = KS_NODE_CALL,
			       .returned = true, .raw = result };
	return node;
}

/* The terms that follow are those of a call of @function. */
static inline void in(const char *function)
{
	end_call();
	world.stack = xcalloc(1, sizeof(struct stack) + sizeof(struct frame));
	world.stack->frames[world.stack->nr_frames++] =
		(struct frame){ .address = TEXT_START, .function = function, .size = 0x100 };
	world.decision = (struct decision){ .call = add_call(function, -22), .arch = &arch_x86,
					    .nr_candidates = 1 };
	world.decision.candidates[0].count = 1;
	TEST->address = TEXT_START + 0x20;
}

static inline const struct term *number(int64_t bits)
{
	return term_constant(TERMS, bits);
}

static inline const struct term *is(const struct term *term, int64_t bits)
{
	term_learn(term, bits, term->size);
	terms_update(TERMS);
	return term;
}

static inline const struct term *arg(unsigned int index, unsigned int size)
{
	struct term argument = { TERM_ARGUMENT, .size = WORD, .number = index };

	return term_low(TERMS, term_intern(TERMS, &argument), size);
}

static inline const struct term *unknown(unsigned int size)
{
	return term_intern(TERMS, &(struct term){ TERM_UNKNOWN, .size = size, .number = TERMS->count });
}

#define OP(kind, left, right, size) term_binary(TERMS, TERM_##kind, left, right, size)

static inline const struct term *with(enum term_kind kind, const struct term *left, int64_t bits)
{
	return term_binary(TERMS, kind, left, number(bits), left->size);
}

static inline const struct term *load(const struct term *base, int64_t offset, unsigned int size)
{
	return term_intern(TERMS, &(struct term){ TERM_LOAD, .size = size, .address = TEST->address,
						  .left = OP(ADD, base, number(offset), WORD) });
}

static inline const struct term *result_of(struct invocation call, unsigned int size)
{
	struct term result = { TERM_RESULT, .size = WORD, .number = TERMS->count, .call = &call };

	return term_low(TERMS, term_intern(TERMS, &result), size);
}

/* The low @size bytes of what a traced callee returned. Its arguments' terms follow. */
#define CALLED(function, value, size, ...) \
	is(result_of((struct invocation){ 0, add_call(function, value), { __VA_ARGS__ } }, size), value)

static inline const struct statement *explain_condition(const struct term *condition)
{
	TEST->condition = condition;
	explanation_free(&world.explanation);
	explain(&world.explanation, &world.decision, world.dictionary);
	return account_deciding(world.explanation.candidates);
}

static inline const struct term *compared(const struct term *left, enum relation relation,
					  const struct term *right)
{
	return term_compare(TERMS, relation, left, right, left->size, TEST->address);
}

/* As a script would evaluate it. One that lacks a value passes. */
static inline bool is_true(const struct statement *statement)
{
	const struct side *left = &statement->left, *right = &statement->right;
	__int128 a = left->form == KS_FORM_SIGNED ? (__int128)(int64_t)left->bits : left->bits;
	__int128 b = right->form == KS_FORM_SIGNED ? (__int128)(int64_t)right->bits : right->bits;
	const char *op = statement->op;

	if (!*op || !left->form || !right->form)
		return true;
	if (a == b)
		return *op != '!' && op[1] == '=';
	return *op == '!' || *op == (a < b ? '<' : '>');
}

static inline const struct statement *say(const struct term *left, enum relation relation,
					  const struct term *right)
{
	const struct statement *statement = explain_condition(compared(left, relation, right));

	assert_non_null(statement->text);
	assert_true(is_true(statement));
	return statement;
}

#define assert_says(left, relation, constant, expected) \
	assert_string_equal(say(left, REL_##relation, number(constant))->text, expected)

#endif
