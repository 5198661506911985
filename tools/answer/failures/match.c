// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "match.h"
#include "stream/message.h"

static bool same_name(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

bool same_place(const struct frame *a, const struct frame *b)
{
	return a->offset == b->offset && same_name(a->function, b->function);
}

static bool same_callers(const struct stack *a, const struct stack *b)
{
	if (a->nr_frames != b->nr_frames)
		return false;
	for (size_t i = 1; i < a->nr_frames; i++)
		if (!same_place(&a->frames[i], &b->frames[i]))
			return false;
	return true;
}

/* By the types alone: with other probes, the code may read another number as an errno. */
static bool same_outcome(const struct node *a, const struct node *b)
{
	return ks_value_of(a->probe->ret, a->raw).outcome == ks_value_of(b->probe->ret, b->raw).outcome;
}

bool same_path(const struct node *a, const struct node *b)
{
	if (a->depth != b->depth || !node_is_call(a) || !node_is_call(b))
		return false;
	for (; a; a = a->parent, b = b->parent)
		if (!same_name(a->probe->function, b->probe->function) ||
		    !same_name(a->probe->module, b->probe->module) ||
		    !same_outcome(a, b) ||
		    (a->parent && !same_callers(a->stack, b->stack)))
			return false;
	return true;
}

const struct node *find_same_call(const struct tree *tree, const struct node *node)
{
	for (size_t i = tree->nr_nodes; i--;)
		if (same_path(&tree->nodes[i], node))
			return &tree->nodes[i];
	return NULL;
}

/* Numbers, such as a process's or a loop device's, change from run to run. */
static bool same_words(const char *a, const char *b)
{
	for (;; a++, b++) {
		while (isdigit((unsigned char)*a))
			a++;
		while (isdigit((unsigned char)*b))
			b++;
		if (*a != *b || !*a)
			return *a == *b;
	}
}

/* A rate limit, or a message that is given only once, may leave one of them silent. */
bool messages_agree(const struct node *a, const struct node *b)
{
	struct strings first = {}, second = {};
	bool agree;

	node_messages(a, &first);
	node_messages(b, &second);
	agree = !first.count || !second.count;
	for (size_t i = 0; i < first.count && !agree; i++)
		agree = same_words(first.items[i], second.items[second.count - 1]);
	strings_free(&first);
	strings_free(&second);
	return agree;
}

static enum likeness strings_likeness(const struct argument *a, const struct argument *b)
{
	char *first = xstrndup(a->bytes, a->length), *second = xstrndup(b->bytes, b->length);
	bool withheld = a->withheld || b->withheld;
	enum likeness likeness = SAME_FUNCTION;

	if (a->length == b->length && (withheld || !strcmp(first, second)))
		likeness = SAME_ARGUMENTS;
	else if (a->length == b->length || withheld || same_words(first, second))
		likeness = SIMILAR_STRINGS;
	free(first);
	free(second);
	return likeness;
}

enum likeness roots_likeness(const struct tree *a, const struct tree *b)
{
	enum likeness likeness = SAME_ARGUMENTS;
	struct call first, second;

	node_call(a, tree_root(a), &first);
	node_call(b, tree_root(b), &second);
	if (!same_name(first.probe->function, second.probe->function))
		return OTHER_FUNCTION;
	for (unsigned int i = 0; i < first.probe->nr_args && i < second.probe->nr_args; i++) {
		const struct argument *one = &first.args[i], *other = &second.args[i];
		struct ks_value value = argument_value(first.probe->args[i], one->raw);

		if (one->bytes && other->bytes)
			likeness = min_u64(likeness, strings_likeness(one, other));
		else if (value.form != KS_FORM_POINTER &&
			 value.bits != argument_value(second.probe->args[i], other->raw).bits)
			likeness = min_u64(likeness, SAME_STRINGS);
	}
	return likeness;
}
