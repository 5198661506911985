// SPDX-License-Identifier: GPL-2.0
/* How an error came to the program's call from another task, as text and as JSON. */
#include <stdlib.h>

#include "format/json.h"
#include "format/text.h"
#include "lib/escape.h"
#include "print.h"
#include "stream/link.h"

/* Those that are left out are only how the module kept track of a socket. */
static const char *const kind_words[KS_NR_LINK_KINDS] = {
	[KS_LINK_WORK] = "a work item", [KS_LINK_TIMER] = "a timer", [KS_LINK_THREAD] = "waking a thread",
	[KS_LINK_TASK] = "a helper process", [KS_LINK_RING] = "io_uring", [KS_LINK_BIO] = "a bio",
	[KS_LINK_REQUEST] = "the end of its request", [KS_LINK_FILE] = "writeback",
	[KS_LINK_PACKET] = "a packet", [KS_LINK_CALLBACK] = "an hrtimer or a tasklet",
};

bool failure_is_tied_by_time(const struct failure *failure)
{
	const struct tree *tree = failure->cause.tree;

	for (size_t i = 0; i < tree->nr_joints; i++)
		if (tree->joints[i].by_time)
			return true;
	return false;
}

bool failure_was_only_found(const struct failure *failure)
{
	return obstacles_have(&failure->obstacles, OBSTACLE_EARLIER) ||
	       (failure->cause.stored && !failure->cause.reason && !failure->cause.guessed &&
		!ks_type_is_status(failure->cause.origin->probe->ret));
}

const struct node *failure_waker(const struct failure *failure)
{
	const struct node *wake = call_link(tree_root(failure->cause.tree), KS_LINK_WAKE);

	return wake && failure_was_only_found(failure) && !failure->cause.tree->nr_joints &&
	       node_link(wake)->from_ns <= failure->cause.origin->return_ns ? wake : NULL;
}

/* Oldest first, and one for a run of the same. */
static size_t kinds_of(const struct joint *joint, enum ks_link_kind kinds[sizeof(joint->kinds)])
{
	const struct ks_rec_link link = { .kinds = joint->kinds };
	size_t count = 0;

	for (unsigned int back = sizeof(joint->kinds); back--;) {
		enum ks_link_kind kind = link_kind_at(&link, back);

		if (kind < KS_NR_LINK_KINDS && kind_words[kind] && (!count || kinds[count - 1] != kind))
			kinds[count++] = kind;
	}
	return count;
}

static void print_task(struct output *out, const char *before, const struct task *task)
{
	char *words = task_in_words(task);

	fputs(before, out->file);
	text_name(out->file, words);
	free(words);
}

static void print_waker(struct output *out, const struct node *wake)
{
	struct task task = link_task(node_link(wake));
	const struct frame *frame = waker_frame(wake);
	const char *call = stack_syscall(wake->stack);

	print_task(out, "  the call was woken by ", &task);
	if (frame) {
		fputs(", from ", out->file);
		text_frame(out, frame);
	}
	if (call) {
		fputs(" in ", out->file);
		text_name(out->file, call);
		fputs("(2)", out->file);
	}
	putc('\n', out->file);
}

void passage_print_text(struct output *out, const struct failure *failure)
{
	const struct tree *tree = failure->cause.tree;
	const struct joint *last = node_joint(tree, failure->cause.origin);
	enum ks_link_kind kinds[sizeof(last->kinds)];
	struct strings words = {};
	char *text;

	if (failure_waker(failure))
		print_waker(out, failure_waker(failure));
	if (!last)
		return;

	/* The last link has the whole way there. The way back is through each joint. */
	for (size_t i = 0, count = kinds_of(last, kinds); i < count; i++)
		strings_add(&words, kind_words[kinds[i]]);
	for (const struct node *node = failure->cause.origin; node; node = node->parent)
		if (node->joined && node_joint(tree, node)->back)
			strings_add(&words, node_joint(tree, node)->back);
	text = strings_join(&words, ", then ");
	if (*text)
		fprintf(out->file, "  handed over by: %s", text);
	if (*text && (last->task.tid != tree->task.tid || last->task.context != KS_CONTEXT_TASK))
		print_task(out, "; it ran in ", &last->task);
	fputs(*text ? "\n" : "", out->file);
	if (failure_is_tied_by_time(failure))
		fputs("  only the errno and the order in time tie the two\n", out->file);
	free(text);
	strings_free(&words);
}

void joint_print_text(struct output *out, const struct joint *joint)
{
	print_task(out, " => <handed over from ", &joint->task);
	fputs(">\n", out->file);
}

void joint_print_json(FILE *file, const struct joint *joint)
{
	enum ks_link_kind kinds[sizeof(joint->kinds)];

	fputs(",\"link\":{\"kinds\":[", file);
	for (size_t i = 0, count = kinds_of(joint, kinds); i < count; i++)
		fprintf(file, "%s\"%s\"", i ? "," : "", link_kind_name(kinds[i]));
	fprintf(file, "],\"proved\":%s", joint->by_time ? "false" : "true");
	if (joint->back)
		json_string_member(file, "back", joint->back);
	json_task(file, &joint->task);
	putc('}', file);
}

void passage_print_json(FILE *file, const struct failure *failure)
{
	const struct passage *passage = &failure->passage;

	if (*passage->device)
		json_string_member(file, "device", passage->device);
	if (passage->kind) {
		fprintf(file, ",\"drop\":{\"refused\":%s", passage->kind == PASSAGE_REFUSAL ? "true" : "false");
		json_function(file, (passage->dropper ?: failure->cause.origin)->probe);
		if (*passage->reason)
			json_string_member(file, "reason", passage->reason);
		putc('}', file);
	}
	if (failure_was_only_found(failure))
		fputs(",\"stored\":true", file);
	json_waker(file, failure_waker(failure));
}
