// SPDX-License-Identifier: GPL-2.0
/*
 * Arguments are tested at entry, while what they point to is sure to exist. A test that
 * needs the return value, or a user page that is not present yet, stays open, and both
 * of its successors are followed. A call is turned away at entry if no way leads to
 * KS_ACCEPT. Otherwise its return settles the open tests.
 */

#include <linux/glob.h>
#include <linux/percpu.h>

#include "where.h"

enum result { RESULT_FALSE, RESULT_TRUE, RESULT_OPEN };

/* What the entry found. A stash has only as many of @saved as there are tests. */
struct findings {
	u32 open;			/* a bit for each test */
	u32 passed;			/* likewise */
	const struct mm_struct *mm;	/* that has the addresses in @saved */
	u64 saved[KS_MAX_COMPARISONS];	/* the side that is no $retval, or an address to retry */
};

struct scratch {
	struct findings findings;	/* until the call has an instance */
	char string[PATH_MAX + 1];
};

static struct scratch __percpu *scratch;

/**
 * ks_where_init() - allocate what conditions need
 *
 * Context: Process context, before any probe is armed.
 * Return: 0, and then ks_where_exit() is due; or -ENOMEM.
 */
int ks_where_init(void)
{
	scratch = alloc_percpu(struct scratch);
	return scratch ? 0 : -ENOMEM;
}

/**
 * ks_where_exit() - undo ks_where_init()
 *
 * Context: Process context, after the last handler.
 */
void ks_where_exit(void)
{
	free_percpu(scratch);
}

/* What @plan, which may be NULL, takes at the end of a function's room for arguments. */
size_t ks_where_room(const struct ks_plan *plan)
{
	return plan ? offsetof(struct findings, saved) + plan->nr * sizeof(u64) : 0;
}

static __always_inline bool needs_return(const struct ks_test *test)
{
	return test->left.source == KS_SOURCE_RETVAL || test->right.source == KS_SOURCE_RETVAL;
}

static __always_inline bool compare(const struct ks_test *test, enum ks_type ret, u64 left, u64 right)
{
	struct ks_value value = ks_value_of(ks_fetch_type(&test->left, ret), left);

	value.bits &= test->mask;
	return ks_compare(value, test->op, ks_value_of(ks_fetch_type(&test->right, ret), right));
}

/* Gives RESULT_OPEN if the string cannot be read. */
static noinline enum result test_string(const struct ks_test *test, struct ks_place place)
{
	char *string = this_cpu_ptr(scratch)->string;
	int length = ks_read_bytes(&test->left, place, string, PATH_MAX);

	if (length < 0)
		return RESULT_OPEN;
	string[length] = '\0';
	if (test->op >= KS_OP_MATCH)
		return glob_match(test->string, string) == (test->op == KS_OP_MATCH);
	return !strcmp(test->string, string) == (test->op == KS_OP_EQ);
}

/* Gives RESULT_OPEN if the left side, which is at @place, cannot be read. */
static __always_inline enum result test_at(const struct ks_test *test, struct ks_place place,
					   const struct ks_origin *origin)
{
	u64 left, right;

	if (test->string)
		return test_string(test, place);
	if (!ks_read_number(&test->left, place, &left))
		return RESULT_OPEN;
	return ks_read_number(&test->right, ks_read_place(&test->right, origin), &right) &&
	       compare(test, origin->ret, left, right);
}

static __always_inline enum result test_at_entry(const struct ks_test *test,
						 const struct ks_origin *origin, u64 *saved)
{
	const struct ks_fetch *early = test->left.source == KS_SOURCE_RETVAL ? &test->right :
									       &test->left;
	struct ks_place place;
	enum result result;

	if (early->source == KS_SOURCE_RETVAL)
		return RESULT_OPEN;

	place = ks_read_place(early, origin);
	if (needs_return(test))
		return ks_read_number(early, place, saved) ? RESULT_OPEN : RESULT_FALSE;

	result = test_at(test, place, origin);
	if (likely(result != RESULT_OPEN))
		return result;

	*saved = place.at;
	if (place.space == KS_SPACE_USER && test->right.source == KS_SOURCE_CONSTANT)
		return RESULT_OPEN;
	return RESULT_FALSE;
}

/* Gives false if the call cannot meet the condition, whatever it returns. */
bool ks_where_admit(const struct ks_function *function, struct pt_regs *regs)
{
	struct findings *findings = &this_cpu_ptr(scratch)->findings;
	const struct ks_plan *plan = function->site->plans.where;
	const struct ks_origin origin = {
		.regs = regs,
		.syscall = function->plan.syscall,
		.user_args = function->plan.user_args,
		.pid_ns = plan->pid_ns,
	};
	u32 reached = BIT(0);

	findings->open = 0;
	findings->passed = 0;
	for (unsigned int i = 0; i < plan->nr; i++) {
		const struct ks_test *test = &plan->tests[i];
		enum result result;

		if (!(reached & BIT(i)))
			continue;
		result = test_at_entry(test, &origin, &findings->saved[i]);
		if (result == RESULT_OPEN) {
			findings->open |= BIT(i);
			reached |= BIT(test->next[0]) | BIT(test->next[1]);
		} else {
			findings->passed |= result << i;
			reached |= BIT(test->next[result]);
		}
	}
	return reached & BIT(KS_ACCEPT);
}

static struct findings *findings_of(const struct ks_stash *stash)
{
	const struct ks_function *function = stash->function;

	return ks_stash_args(stash) + function->args_room -
	       ks_where_room(function->site->plans.where);
}

/* The same, but false too if only the return could tell. */
bool ks_where_is_met(const struct ks_function *function, struct pt_regs *regs)
{
	return ks_where_admit(function, regs) && !this_cpu_ptr(scratch)->findings.open;
}

/* Keeps what ks_where_admit() has just found. */
void ks_where_save(struct ks_stash *stash)
{
	struct findings *findings = &this_cpu_ptr(scratch)->findings;

	findings->mm = current->mm;
	memcpy(findings_of(stash), findings, ks_where_room(stash->function->site->plans.where));
}

static bool read_side(const struct ks_fetch *fetch, const struct ks_origin *origin, u64 saved,
		      u64 *raw)
{
	*raw = saved;
	return fetch->source != KS_SOURCE_RETVAL ||
	       ks_read_number(fetch, ks_read_place(fetch, origin), raw);
}

static bool test_at_return(const struct ks_test *test, const struct ks_origin *origin, u64 saved,
			   const struct mm_struct *mm)
{
	u64 left, right;

	/* After an exec the same address holds something else. */
	if (!needs_return(test))
		return mm == current->mm &&
		       test_at(test, (struct ks_place){ saved, KS_SPACE_USER }, origin) == RESULT_TRUE;
	if (test->string)
		return test_string(test, ks_read_place(&test->left, origin)) == RESULT_TRUE;
	return read_side(&test->left, origin, saved, &left) &&
	       read_side(&test->right, origin, saved, &right) &&
	       compare(test, origin->ret, left, right);
}

/* Gives the last word on a call that ks_where_admit() has let in. */
bool ks_where_keeps(const struct ks_stash *stash, u64 retval)
{
	const struct ks_plan *plan = stash->function->site->plans.where;
	const struct ks_origin origin = { .ret = stash->function->ret, .retval = retval };
	const struct findings *findings = findings_of(stash);
	unsigned int i = 0;

	while (i < plan->nr) {
		const struct ks_test *test = &plan->tests[i];
		bool passed = findings->passed & BIT(i);

		if (findings->open & BIT(i))
			passed = test_at_return(test, &origin, findings->saved[i], findings->mm);
		i = test->next[passed];
	}
	return i == KS_ACCEPT;
}
