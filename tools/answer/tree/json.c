// SPDX-License-Identifier: GPL-2.0
/* One object a tree. Nothing is folded, since a program can do that for itself. */
#include <stdlib.h>

#include "format/json.h"
#include "format/print.h"
#include "overhead.h"
#include "print.h"

struct writer {
	FILE *file;
	const struct tree *tree;
	const struct tree_view *view;
};

static void put_children(const struct writer *writer, const struct node *node);

static void put_call(const struct writer *writer, const struct node *node)
{
	FILE *file = writer->file;
	struct call call;

	node_call(writer->tree, node, &call);
	print_string(file, node->interrupt ? "{\"type\":\"interrupt\"" : "{\"type\":\"return\"");
	json_number_member(file, "time_ns", node->return_ns);
	json_function(file, node->probe);
	json_args(file, &call);
	if (node->returned)
		json_value(file, &call);
	else
		print_string(file, ",\"unreturned\":true");
	json_number_member(file, "duration_ns", call.duration_ns);
	put_children(writer, node);
}

static void put_sleep(FILE *file, const struct node *node)
{
	fprintf(file, "{\"type\":\"%s\"", node_was_preempted(node) ? "preempted" : "asleep");
	json_number_member(file, "time_ns", node->return_ns);
	json_number_member(file, "duration_ns", node_duration(node));
	json_waker(file, node);
}

static void put_message(FILE *file, const struct node *node)
{
	char *text = xstrndup(node->bytes, node->size);

	print_string(file, "{\"type\":\"message\"");
	json_number_member(file, "time_ns", node->return_ns);
	json_string_member(file, "text", text);
	free(text);
}

static uint64_t lost_inside(const struct node *node)
{
	uint64_t lost = 0;

	for (const struct node *below = node; below < node_end(node); below++)
		lost += below->lost;
	return lost;
}

/* The members that a "return" object gains in a tree. */
static void put_children(const struct writer *writer, const struct node *node)
{
	bool shown = view_shows_children(writer->view, node);
	uint64_t lost = shown ? node->lost : lost_inside(node);
	FILE *file = writer->file;
	const char *separator = "";

	json_number_member(file, "self_ns", node_self_ns(node));
	if (lost)
		json_number_member(file, "lost", lost);
	if ((node->flags & KS_NODE_PRUNED) || (!shown && node->descendants))
		print_string(file, ",\"pruned\":true");
	print_string(file, ",\"children\":[");
	for_each_child(child, node) {
		if (!shown || !node_is_shown(child))
			continue;
		print_string(file, separator);
		separator = ",";
		if (node_is_call(child))
			put_call(writer, child);
		else if (child->kind == KS_NODE_SLEEP)
			put_sleep(file, child);
		else
			put_message(file, child);
		putc_unlocked('}', file);
	}
	putc_unlocked(']', file);
}

void tree_print_json(struct output *out, const struct tree_view *view, const struct call *root,
		     const struct host *host)
{
	const struct tree *tree = root->tree;
	struct overhead overhead = tree_overhead(tree);
	FILE *file = out->file;

	print_string(file, "{\"type\":\"tree\"");
	if (out->settings.name_hosts)
		json_string_member(file, "host", host->name);
	json_call(file, root);
	json_number_member(file, "calls", overhead.calls);
	if (overhead.call_ns)
		json_number_member(file, "overhead_ns", overhead.total_ns);
	if (tree->flags & KS_TREE_TOO_BIG)
		json_string_member(file, "cut", "too_big");
	else if (tree->flags & KS_TREE_REPEAT)
		json_string_member(file, "cut", "repeat");
	else if (tree->flags & KS_TREE_NO_ROOM)
		json_string_member(file, "cut", "no_room");
	put_children(&(struct writer){ file, tree, view }, tree_root(tree));
	print_string(file, "}\n");
}
