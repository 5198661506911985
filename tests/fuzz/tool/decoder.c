// SPDX-License-Identifier: GPL-2.0
/* Any bytes after a valid hello, decoded, copied and printed. */
#include <stdlib.h>

#include "format/json.h"
#include "format/summary.h"
#include "format/text.h"
#include "stream/decoder.h"
#include "stream/tree.h"

static void use_tree(struct output *out, const struct tree *tree)
{
	for (const struct node *node = tree->nodes; node < node_end(tree->nodes); node++) {
		uint64_t left_ns = node_duration(node);
		struct call call;

		for_each_child(child, node) {
			if (child->parent != node || node_duration(child) > left_ns)
				abort();
			left_ns -= node_duration(child);
		}
		if (!node_is_call(node))
			continue;
		node_call(tree, node, &call);
		call.stack = node_whole_stack(node);
		text_call(out, &call);
		stack_free(call.stack);
	}
}

static void use_call(struct output *out, const struct call *call)
{
	struct call *copy = call_copy(call);

	text_call(out, copy);
	json_call(out->file, copy);
	if (copy->tree)
		use_tree(out, copy->tree);
	call_free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ks_rec_hello hello = {
		{ KS_REC_HELLO, 0, sizeof(hello) }, KS_MAGIC, KS_STREAM_VERSION, 0, "",
	};
	struct output out = { .file = fopen("/dev/null", "w") };
	char *aligned = xmemdup(data, size);
	struct decoder decoder = {};
	struct summary summary = {};
	struct event event;
	ssize_t length;

	decoder_next(&decoder, &hello, sizeof(hello), &event);
	for (size_t at = 0; (length = decoder_next(&decoder, aligned + at, size - at, &event)) > 0;
	     at += length) {
		if (event.type == EVENT_CALL || event.type == EVENT_INFLIGHT)
			use_call(&out, &event.call);
		summary_add(&summary, &event);
	}
	summary_print(&summary);
	summary_free(&summary);
	decoder_free(&decoder);
	free(aligned);
	fclose(out.file);
	return 0;
}
