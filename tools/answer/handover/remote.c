// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "remote.h"
#include "stream/clues.h"

bool is_helper(const char *function, const char *const *helpers)
{
	for (; function && *helpers; helpers++)
		if (!strncmp(function, *helpers, strlen(*helpers)))
			return true;
	return false;
}

const struct node *above_helpers(const struct node *node, const char *const *helpers)
{
	while (node->parent && is_helper(node->parent->probe->function, helpers))
		node = node->parent;
	return node;
}

void remote_at_caller(struct remote *remote, struct spot spot, const char *const *helpers)
{
	const struct node *node = above_helpers(spot.node, helpers);
	const struct stack *stack = node->stack;
	size_t index = 1;

	while (index < stack->nr_frames && is_helper(stack->frames[index].function, helpers))
		index++;
	if (node->parent || index >= stack->nr_frames || !stack->frames[index].function) {
		remote->spot = (struct spot){ tree_hold(spot.tree), node->parent ?: node };
		return;
	}
	remote->spot.tree = tree_of_frame(stack, index, &spot.tree->task, node->entry_ns);
	remote->spot.node = tree_root(remote->spot.tree);
}

void remote_at_failure(struct remote *remote, struct tree *tree, const struct node *failed)
{
	remote->spot = (struct spot){ tree_hold(tree), failed };
	remote->has_failed = true;
}

bool remote_name_device(struct remote *remote, const struct node *call, const char *clue)
{
	char *name = clue_string(call, clue);
	bool found = name && *name;

	if (found)
		snprintf(remote->passage.device, sizeof(remote->passage.device), "%s", name);
	free(name);
	return found;
}

bool call_has_argument(const struct node *call, uint64_t value)
{
	const uint64_t *arguments = call->bytes;

	for (unsigned int i = 0; node_is_call(call) && i < call->probe->nr_args; i++)
		if (call->probe->args[i] == KS_TYPE_PTR && arguments[i] == value)
			return true;
	return false;
}
