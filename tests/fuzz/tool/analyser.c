// SPDX-License-Identifier: GPL-2.0
/*
 * Any bytes as a function's code, as a recording may have them, with a tree that may or may not
 * fit. The analyser has to end, and what it says must not contradict itself.
 */
#include "analysis/cause.h"
#include "analysis/errnos.h"
#include "explain/explanation.h"

#include "../../unit/tool/sketch.h"

#define BASE		0xffffffff81000000ULL
/* The first byte chooses the tree, and with this bit the architecture. */
#define IS_ARM64	0x40
/* Each function begins so far after the one before. */
#define SPACING		96

static const char *const trees[] = {
	"a=-22", "a(7)=-22", "a(-1)=-1{b@1=false}", "a=-12{b@1(3)=NULL c@2=void}",
	"a=-22{b@1=-22{c@1(-22)=-22} ^c(-22)=-22}", "a=NULL{b@1=-2 b@1=-2 c@2=3{'no'}}",
	"a=-5{b@1=0{c@1=-5} c@2=true}", "a(3)=-22{+1(5) -2(8,3) b@1=1{+1} +1(2,2) +3}",
};

static struct analysis analysis;

static uint64_t function_at(const char *name)
{
	return BASE + (uint64_t)(*name - 'a') * SPACING;
}

/* Gives the last instruction that it could read, if there are too few. */
static const struct instruction *nth(const char *name, enum operation operation, unsigned int count,
				     uint64_t *before)
{
	const struct instruction *found = code_at(&analysis.code, function_at(name)), *next;

	while (count && (next = code_at(&analysis.code, next_address(found)))) {
		*before = found->address;
		found = next;
		count -= found->operation == operation;
	}
	return found;
}

static uint64_t address_of(const char *name, unsigned int call)
{
	if (call == SKETCH_END)
		return function_at(name) + SPACING;
	return call ? next_address(nth(name, OP_CALL, call, &(uint64_t){ 0 })) : function_at(name);
}

static void hits_of(const char *name, unsigned int jump, bool taken, struct ks_rec_branch hits[2])
{
	uint64_t before = 0;

	hits[1].from = nth(name, OP_JUMP_IF, jump, &before)->address;
	hits[1].flags = taken ? UINT64_MAX : 0;
	hits[0].from = before;
}

static void check_decision(const struct decision *decision)
{
	for (size_t i = 0; i < decision->nr_candidates; i++) {
		if (!decision->candidates[i].count || decision->lost)
			abort();
		for (size_t at = 0; at < decision->candidates[i].count; at++) {
			const struct test *test = &decision->candidates[i].tests[at];

			if (test->condition && (test->condition->kind != TERM_COMPARE ||
						(test->condition->known && !test->condition->bits)))
				abort();
			if (test->callee)
				check_decision(test->callee);
		}
	}
}

static void check_site(void *owner UNUSED, const struct site *site)
{
	if (!code_at(&analysis.code, site->address))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* call .+0x4000: ftrace's, to a place with no code */
	static const uint8_t x86_entry[] = { 0xe8, 0x00, 0x40, 0x00, 0x00 };
	/* mov x9, x30; bl .+0x4000 */
	static const uint32_t arm64_entry[] = { 0xaa1e03e9, 0x94001000 };
	struct sketch sketch = { .address_of = address_of, .hits_of = hits_of };
	struct explanation explanation = {};
	struct decision *decision;
	struct tree *tree;
	size_t entry_size;
	struct cause cause;
	const void *entry;

	if (!size)
		return 0;
	analysis.code.arch = data[0] & IS_ARM64 ? &arch_arm64 : &arch_x86;
	entry = data[0] & IS_ARM64 ? (const void *)arm64_entry : x86_entry;
	entry_size = data[0] & IS_ARM64 ? sizeof(arm64_entry) : sizeof(x86_entry);
	code_add(&analysis.code, BASE + entry_size, data + 1, size - 1);
	for (const char *name = "abc"; *name; name++)
		code_add(&analysis.code, function_at(name), entry, entry_size);
	analysis.some_probed = data[0] & 0x80;
	tree = sketch_tree(&sketch, trees[data[0] % ARRAY_SIZE(trees)]);

	mark_plain_numbers(&analysis, tree);
	cause = cause_find(&analysis, tree, tree_root(tree));
	decision = decision_of(&analysis, cause.origin);
	check_decision(decision);
	explain(&explanation, decision, NULL);
	decision_sites(&analysis, cause.origin, check_site, NULL);

	explanation_free(&explanation);
	decision_free(decision);
	tree_release(tree);
	sketch_free(&sketch);
	analysis_free(&analysis);
	return 0;
}
