// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "message.h"

/* A rate limit says this when it lets a message through again. It is about earlier calls. */
#define SUPPRESSED " callbacks suppressed"
#define LINE_MOST 1024

char *node_message(const struct node *node)
{
	const char *text = node->bytes;
	size_t length = strnlen(text, node->size);

	while (length && text[length - 1] == '\n')
		length--;
	return xstrndup(text, length);
}

static bool is_about_rate_limit(const char *text)
{
	const char *found = strstr(text, SUPPRESSED);

	return found && !found[strlen(SUPPRESSED)];
}

/* The kernel's log holds no more of one line either. */
static void append(char **line, const char *more)
{
	char *joined;

	if (strlen(*line) >= LINE_MOST)
		return;
	joined = xasprintf("%s%s", *line, more);
	free(*line);
	*line = joined;
}

void node_messages(const struct node *node, struct strings *messages)
{
	size_t open_line = SIZE_MAX;

	for (const struct node *below = node + 1; below < node_end(node); below++) {
		char *text;

		if (below->kind != KS_NODE_MESSAGE)
			continue;

		text = node_message(below);
		if (below->flags & KS_NODE_CONTINUED && open_line != SIZE_MAX) {
			append(&messages->items[open_line], text);
		} else if (*text && !is_about_rate_limit(text)) {
			if (below->raw == KS_MESSAGE_LOG)
				open_line = messages->count;
			strings_add(messages, text);
		} else if (below->raw == KS_MESSAGE_LOG) {
			open_line = SIZE_MAX;
		}
		free(text);
	}
}
