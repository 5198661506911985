// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "comparison.h"
#include "place.h"

/* How far to go into callees, and into conditions that were combined without a jump. */
#define MAX_CALLEES	8
#define MAX_COMBINED	2
#define MAX_STATEMENTS	32

static struct statement *add_statement(struct account *account, struct scope *scope, unsigned int depth)
{
	const struct test *test = scope->test;
	struct statement *statement;

	account->statements = xgrow(account->statements, account->count, sizeof(*statement));
	statement = &account->statements[account->count++];
	*statement = (struct statement){ .depth = depth, .kind = test->kind,
					 .place = place_at(scope, test->address) };
	if (test->joined_at && test->came_from) {
		statement->joined_at = place_at(scope, test->joined_at);
		statement->came_from = place_at(scope, test->came_from);
	}
	return statement;
}

static void forget_sides(struct statement *statement)
{
	free(statement->left.name);
	free(statement->right.name);
	statement->left = statement->right = (struct side){};
	*statement->op = '\0';
}

static bool is_decided(const struct comparison *comparison)
{
	return term_is_known(comparison->left, comparison->size) &&
	       (!comparison->right || term_is_known(comparison->right, comparison->size));
}

static bool may_hold(const struct comparison *comparison)
{
	uint64_t right = comparison->right ? comparison->right->bits : comparison->constant;

	return !is_decided(comparison) ||
	       relation_holds(comparison->relation, comparison->left->bits, right, comparison->size);
}

static bool is_truth_value(const struct term *term, int depth)
{
	if (term->kind == TERM_AND || term->kind == TERM_OR)
		return depth && is_truth_value(term->left, depth - 1) && is_truth_value(term->right, depth - 1);
	return term->kind == TERM_COMPARE;
}

static struct comparison truth_of(const struct term *term, bool is_true)
{
	struct comparison comparison = { REL_NOT_EQUAL, term->size, term, NULL, 0 };

	if (term->kind == TERM_COMPARE)
		comparison = comparison_of(term);
	if (!is_true)
		comparison.relation = negation(comparison.relation);
	return comparison;
}

/* All ones if a comparison holds, and else 0, as array_index_nospec() makes. */
static bool is_truth_mask(const struct term *term)
{
	return term->kind == TERM_SUBTRACT && term_is_constant(term->left) && !term->left->bits &&
	       term->right->kind == TERM_COMPARE;
}

/*
 * Takes apart two tests that share a jump. Returns false if it is only one.
 *
 *	if (a > 5 || b)		setg %al; setne %dl; or %dl,%al; jne
 *	if (a < 0 || b < 0)	or %rsi,%rdi; js
 *	if (i >= n || !p)	cmp %rsi,%rdi; sbb %rax,%rax; and %rdx,%rax; je
 */
static bool split_combined(const struct comparison *comparison, int depth, struct comparison parts[2],
			   bool *both)
{
	const struct term *term = comparison->left;
	enum relation relation = comparison->relation;
	bool is_true = relation == REL_NOT_EQUAL || relation == REL_LESS;

	if (!depth || comparison->right || comparison->constant ||
	    (term->kind != TERM_AND && term->kind != TERM_OR))
		return false;
	*both = is_true == (term->kind == TERM_AND);
	if (is_equality(relation) && is_truth_value(term, depth)) {
		parts[0] = truth_of(term->left, is_true);
		parts[1] = truth_of(term->right, is_true);
		return true;
	}
	if (is_equality(relation) && term->kind == TERM_AND && term->size == comparison->size) {
		bool first = is_truth_mask(term->left);
		const struct term *mask = first ? term->left : term->right;

		if (!is_truth_mask(mask) || mask->size != term->size)
			return false;
		parts[0] = truth_of(mask->right, is_true);
		parts[1] = truth_of(first ? term->right : term->left, is_true);
		return true;
	}
	if (term->kind != TERM_OR || term_is_constant(term->right) || term->size != comparison->size ||
	    (!is_equality(relation) && relation != REL_LESS && relation != REL_GREATER_OR_EQUAL))
		return false;
	parts[0] = parts[1] = *comparison;
	parts[0].left = term->left;
	parts[1].left = term->right;
	return true;
}

/* For an alternative of which it is not known that it held, so that it has no sides. */
static const char *text_alone(struct scope *scope, const struct comparison *comparison)
{
	struct statement unused = {};
	const char *text = state_comparison(scope, &unused, *comparison);

	forget_sides(&unused);
	return text;
}

static void add_comparison(struct account *account, struct scope *scope, unsigned int depth,
			   const struct comparison *comparison, int combined)
{
	struct comparison parts[2];
	struct statement *statement;
	bool both;

	/* Evidence that contradicts itself proves nothing. */
	if (!may_hold(comparison)) {
		add_statement(account, scope, depth);
		return;
	}
	if (!split_combined(comparison, combined, parts, &both)) {
		statement = add_statement(account, scope, depth);
		statement->text = xstrdup(state_comparison(scope, statement, *comparison));
		return;
	}
	if (both) {
		add_comparison(account, scope, depth, &parts[0], combined - 1);
		add_comparison(account, scope, depth, &parts[1], combined - 1);
		return;
	}
	for (int i = 0; i < 2; i++) {
		if ((is_decided(&parts[i]) && may_hold(&parts[i])) || !may_hold(&parts[!i])) {
			add_comparison(account, scope, depth, &parts[i], combined - 1);
			return;
		}
	}
	add_statement(account, scope, depth)->text =
		xasprintf("either %s or %s", text_alone(scope, &parts[0]), text_alone(scope, &parts[1]));
}

static void add_test(struct account *account, struct scope *scope, unsigned int depth)
{
	const struct test *test = scope->test;
	struct comparison comparison;
	struct statement *statement;
	const char *function;

	if (test->condition && test->condition->kind == TERM_COMPARE) {
		comparison = comparison_of(test->condition);
		add_comparison(account, scope, depth, &comparison, MAX_COMBINED);
		return;
	}
	statement = add_statement(account, scope, depth);
	function = test->inside ? callee_name(scope, test->inside) : scope_probe(scope)->function;
	if (test->kind == TEST_ALWAYS && function && strlen(function) <= MAX_NAME)
		statement->text = xasprintf("%s can only return that", function);
}

static void add_tests(struct account *account, const struct scope *model,
		      const struct conjunction *conjunction, unsigned int depth)
{
	for (const struct test *test = conjunction->tests; test < conjunction->tests + conjunction->count;
	     test++) {
		const struct decision *callee = test->callee;
		struct scope scope = *model;

		scope.test = test;
		add_test(account, &scope, depth);
		if (callee && callee->nr_candidates == 1 && depth < MAX_CALLEES &&
		    account->count < MAX_STATEMENTS)
			add_tests(account, &(struct scope){ .dictionary = scope.dictionary,
							    .decision = callee, .caller = &scope },
				  callee->candidates, depth + 1);
		scope_free(&scope);
	}
}

void explain(struct explanation *explanation, const struct decision *decision,
	     struct dictionary *dictionary)
{
	const struct scope model = { .dictionary = dictionary, .decision = decision };

	*explanation = (struct explanation){ .nr_candidates = decision->nr_candidates };
	for (size_t i = 0; i < decision->nr_candidates; i++)
		add_tests(&explanation->candidates[i], &model, &decision->candidates[i], 0);
}

void explanation_free(struct explanation *explanation)
{
	for (size_t i = 0; i < ARRAY_SIZE(explanation->candidates); i++) {
		struct account *account = &explanation->candidates[i];

		for (size_t j = 0; j < account->count; j++) {
			struct statement *statement = &account->statements[j];

			forget_sides(statement);
			free(statement->text);
			stack_free(statement->place);
			stack_free(statement->joined_at);
			stack_free(statement->came_from);
		}
		free(account->statements);
	}
	*explanation = (struct explanation){};
}

const struct statement *account_deciding(const struct account *account)
{
	for (size_t i = account->count; i > 0; i--)
		if (!account->statements[i - 1].depth)
			return &account->statements[i - 1];
	return NULL;
}
