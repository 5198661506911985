// SPDX-License-Identifier: GPL-2.0
/* A module may be at other addresses the second time, so only names and offsets count. */
#include <ctype.h>
#include <string.h>

#include "stream/message.h"
#include "match.h"

static bool same_name(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static bool same_callers(const struct stack *a, const struct stack *b)
{
	if (a->nr_frames != b->nr_frames)
		return false;
	for (size_t i = 1; i < a->nr_frames; i++)
		if (a->frames[i].offset != b->frames[i].offset ||
		    !same_name(a->frames[i].function, b->frames[i].function))
			return false;
	return true;
}

/* By the types alone: only the first run's results have been told from errnos by their code. */
static bool same_outcome(const struct node *a, const struct node *b)
{
	return ks_value_of(a->probe->ret, a->raw).outcome == ks_value_of(b->probe->ret, b->raw).outcome;
}

static bool same_path(const struct node *a, const struct node *b)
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

const struct node *twin_of(const struct cause *cause, const struct node *origin,
			   const struct node *node)
{
	for (const struct node *above = cause->origin; !node_contains(above, node);
	     above = above->parent)
		origin = origin->parent;

	for (size_t i = origin->descendants + 1; i--;)
		if (same_path(origin + i, node))
			return origin + i;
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
static bool messages_agree(const struct node *a, const struct node *b)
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

const struct node *twin_of_origin(const struct cause *cause, const struct tree *tree)
{
	for (size_t i = tree->nr_nodes; i--;) {
		const struct node *node = &tree->nodes[i];

		if (same_path(node, cause->origin) && messages_agree(cause->origin, node) &&
		    (!cause->reason || twin_of(cause, node, cause->reason)))
			return node;
	}
	return NULL;
}

bool roots_have_same_strings(const struct tree *a, const struct tree *b)
{
	struct call first, second;

	node_call(a, tree_root(a), &first);
	node_call(b, tree_root(b), &second);
	for (unsigned int i = 0; i < first.probe->nr_args && i < second.probe->nr_args; i++) {
		const struct argument *one = &first.args[i], *other = &second.args[i];

		if (!one->bytes || !other->bytes)
			continue;
		if (one->length != other->length || (!one->withheld && !other->withheld &&
						     memcmp(one->bytes, other->bytes, one->length) != 0))
			return false;
	}
	return true;
}
