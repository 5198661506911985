// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "stream/tree.h"
#include "text_size.h"

/* For a frame's offset, size and punctuation. */
#define FRAME_SIZE 16

static uint64_t length_of(const char *string)
{
	return string ? strlen(string) : 0;
}

/* A value's name is searched for among all, and may be the longest. */
static uint64_t parameter_size(const struct parameter *parameter)
{
	uint64_t longest = 0;

	for (size_t i = 0; i < parameter->nr_enumerators; i++) {
		uint64_t length = strlen(parameter->enumerators[i].name);

		longest = length > longest ? length : longest;
	}
	return length_of(parameter->name) + parameter->nr_enumerators + longest;
}

static uint64_t probe_size(const struct probe *probe)
{
	const struct prototype *prototype = probe->prototype;
	uint64_t size = strlen(probe->function) + length_of(probe->module) + probe->field_names.size;

	if (!prototype)
		return size;
	size += parameter_size(&prototype->ret);
	for (unsigned int i = 0; i < probe->nr_args; i++)
		size += parameter_size(&prototype->args[i]);
	for (size_t i = 0; i < prototype->nr_members; i++)
		size += probe->nr_fields + parameter_size(&prototype->members[i]);
	return size;
}

static uint64_t stack_size(const struct stack *stack)
{
	uint64_t size = 0;

	for (const struct frame *frame = stack->frames; frame < stack->frames + stack->nr_frames; frame++)
		size += FRAME_SIZE + length_of(frame->function) + length_of(frame->module) +
			length_of(frame->build_id);
	return size;
}

static uint64_t remember(struct map *sizes, uint32_t id, uint64_t size)
{
	map_put(sizes, id, (void *)(uintptr_t)(size + 1));
	return size;
}

static uint64_t recall_probe(const struct text_sizes *sizes, const struct probe *probe)
{
	return probe ? (uintptr_t)map_get(&sizes->probes, probe->id) : 0;
}

static uint64_t recall_stack(const struct text_sizes *sizes, const struct stack *stack)
{
	return stack->nr_frames ? (uintptr_t)map_get(&sizes->stacks, stack->id) : 0;
}

/* A node's whole stack is made of its ancestors' parts, and its line is indented as deep. */
static uint64_t tree_size(const struct text_sizes *sizes, const struct tree *tree)
{
	struct {
		uint64_t size;
		size_t nr_frames;
	} whole[TREE_DEPTH_MAX + 1];
	uint64_t size = 0;

	for (const struct node *node = tree->nodes; node < node_end(tree->nodes); node++) {
		size_t depth = node->depth;

		whole[depth].size = recall_stack(sizes, node->stack);
		whole[depth].nr_frames = node->stack->nr_frames;
		if (depth && (node->stack->relative || !node->stack->nr_frames)) {
			whole[depth].size += whole[depth - 1].size;
			whole[depth].nr_frames += whole[depth - 1].nr_frames;
		}
		/* A deeper one is cut. The frames that it keeps are taken to be of average size. */
		if (whole[depth].nr_frames > KS_MAX_FRAMES) {
			whole[depth].size = whole[depth].size * KS_MAX_FRAMES / whole[depth].nr_frames;
			whole[depth].nr_frames = KS_MAX_FRAMES;
		}
		size += whole[depth].size + 2 * depth + recall_probe(sizes, node->probe);
	}
	return size;
}

uint64_t text_size_of(struct text_sizes *sizes, const struct event *event)
{
	switch (event->type) {
	case EVENT_PROBE:
		return remember(&sizes->probes, event->probe->id, probe_size(event->probe));
	case EVENT_STACK:
		return remember(&sizes->stacks, event->stack->id, stack_size(event->stack));
	case EVENT_CALL:
	case EVENT_INFLIGHT:
		if (event->call.tree)
			return tree_size(sizes, event->call.tree);
		return recall_probe(sizes, event->call.probe) + recall_stack(sizes, event->call.stack);
	default:
		return 0;
	}
}

void text_sizes_free(struct text_sizes *sizes)
{
	map_free(&sizes->probes, NULL);
	map_free(&sizes->stacks, NULL);
}
