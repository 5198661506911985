/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Builds a tree from a sketch such as "entry=-5{open:/etc=0 step(-5)=-5 ^last=NULL}".
 *
 * A value is a number, NULL, ptr, true, false or void. NAME(N) is given an int, and NAME:TEXT a
 * string. ^NAME is a tail call, !NAME an interrupt's, ~NAME a preemption's, NAME@N its parent's Nth call instruction,
 * and 'TEXT' a message. A second run saw the parent's Nth conditional jump taken with +N, and not
 * taken with -N; +N(A,B) has the operands of the comparison before it too.
 */
#ifndef SKETCH_H
#define SKETCH_H

#include <stdio.h>

#include "scene.h"
#include "stream/tree.h"

#define SKETCH_POINTER	0xffff888012345678ULL
/* For address_of(): no call, but the end of the function. */
#define SKETCH_END	UINT8_MAX

struct sketch {
	struct scene scene;
	struct map probes;
	struct map stacks;
	struct map stacks_by_name;
	uint64_t clock;
	/* If set, the address of @function, or that to which its call number @call returns. */
	uint64_t (*address_of)(const char *function, unsigned int call);
	/* For jump number @jump of @function: the hits on its comparison and on itself. */
	void (*hits_of)(const char *function, unsigned int jump, bool taken, struct ks_rec_branch hits[2]);

	const char *at;
	size_t size;
	uint64_t record[1024];
};

static inline char *sketch_word(struct sketch *sketch, const char *ends)
{
	char *word = xstrndup(sketch->at, strcspn(sketch->at, ends));

	sketch->at += strlen(word);
	return word;
}

static inline bool sketch_takes(struct sketch *sketch, char byte)
{
	return *sketch->at == byte && sketch->at++;
}

static inline void *sketch_extend(struct sketch *sketch, size_t size)
{
	char *end = (char *)sketch->record + sketch->size;

	size = (size + 7) & ~7;
	sketch->size += size;
	assert_true(sketch->size <= sizeof(sketch->record));
	return memset(end, 0, size);
}

static inline struct stack *sketch_stack(struct sketch *sketch, const struct probe *probe,
					 const struct probe *parent, unsigned int call, char mark)
{
	uint64_t key = (uint64_t)probe->id << 32 | (parent ? parent->id : 0) << 16 | call << 8 | mark;
	struct stack *stack = map_get(&sketch->stacks_by_name, key);
	struct frame frames[3] = { scene_frame(probe->function, NULL) };

	if (stack)
		return stack;
	frames[0].offset = 0;
	frames[1] = scene_frame(parent ? parent->function : "caller", NULL);
	frames[1].offset = call + 1;
	if (sketch->address_of) {
		frames[0].address = sketch->address_of(probe->function, 0);
		frames[0].size = sketch->address_of(probe->function, SKETCH_END) - frames[0].address;
		frames[1].address = call ? sketch->address_of(parent->function, call) : 0;
	}
	if (mark == '~') {
		frames[2] = frames[1];
		frames[1] = scene_frame("preempt_schedule_notrace", NULL);
	}
	stack = scene_stack(&sketch->scene, frames, 2 + (mark == '~') - (mark == '^'));
	stack->relative = parent;
	stack->enters_interrupt = mark == '!';
	map_put(&sketch->stacks, stack->id, stack);
	map_put(&sketch->stacks_by_name, key, stack);
	return stack;
}

static inline void sketch_argument(struct sketch *sketch, struct probe *probe)
{
	struct ks_rec_string *string;
	char *text;

	if (sketch_takes(sketch, '(')) {
		*(int64_t *)sketch_extend(sketch, 8) = strtol(sketch->at, (char **)&sketch->at, 10);
		assert_true(sketch_takes(sketch, ')'));
		probe->args[0] = KS_TYPE_S32;
		probe->nr_args = 1;
	} else if (sketch_takes(sketch, ':')) {
		text = sketch_word(sketch, "=");
		*(uint64_t *)sketch_extend(sketch, 8) = SKETCH_POINTER;
		string = sketch_extend(sketch, sizeof(*string) + strlen(text));
		string->length = strlen(text);
		memcpy(string->bytes, text, string->length);
		probe->args[0] = KS_TYPE_STR;
		probe->nr_args = 1;
		free(text);
	}
}

static inline uint64_t sketch_value(struct sketch *sketch, struct probe *probe)
{
	char *word = sketch_word(sketch, " {}");
	uint64_t value = strtol(word, NULL, 10);

	probe->ret = KS_TYPE_S32;
	if (!strcmp(word, "NULL") || !strcmp(word, "ptr")) {
		probe->ret = KS_TYPE_PTR;
		value = *word == 'p' ? SKETCH_POINTER : 0;
	} else if (!strcmp(word, "true") || !strcmp(word, "false")) {
		probe->ret = KS_TYPE_BOOL;
		value = *word == 't';
	} else if (!strcmp(word, "void")) {
		probe->ret = KS_TYPE_VOID;
	}
	free(word);
	return value;
}

static inline void sketch_message(struct sketch *sketch, struct ks_rec_node *node)
{
	char *text = sketch_word(sketch, "'");

	memcpy(sketch_extend(sketch, strlen(text) + 1), text, strlen(text));
	node->kind = KS_NODE_MESSAGE;
	node->size = (char *)sketch->record + sketch->size - (char *)node;
	sketch->at++;
	free(text);
}

static inline void sketch_hits(struct sketch *sketch, const struct probe *parent, unsigned int depth)
{
	bool taken = *sketch->at++ == '+';
	struct ks_rec_branch hits[2] = {};

	sketch->hits_of(parent->function, strtoul(sketch->at, (char **)&sketch->at, 10), taken, hits);
	for (size_t i = 0; sketch_takes(sketch, i ? ',' : '('); i++) {
		hits[0].operands[i] = strtol(sketch->at, (char **)&sketch->at, 10);
		hits[0].read |= 1 << i;
	}
	sketch_takes(sketch, ')');
	for (size_t i = !hits[0].read; i < 2; i++) {
		struct ks_rec_node *node = sketch_extend(sketch, sizeof(*node) + sizeof(*hits));

		*node = (struct ks_rec_node){ sizeof(*node) + sizeof(*hits), KS_NODE_BRANCH, .depth = depth,
					      .entry_ns = ++sketch->clock };
		memcpy(node + 1, &hits[i], sizeof(*hits));
	}
}

static inline void sketch_node(struct sketch *sketch, const struct probe *parent, unsigned int depth)
{
	struct ks_rec_node *node;
	unsigned int call = 0;
	struct probe *probe;
	char mark = 0, *name;

	if (parent && (*sketch->at == '+' || *sketch->at == '-')) {
		sketch_hits(sketch, parent, depth);
		return;
	}
	node = sketch_extend(sketch, sizeof(*node));
	node->depth = depth;
	node->entry_ns = ++sketch->clock;
	if (sketch_takes(sketch, '\'')) {
		sketch_message(sketch, node);
		return;
	}
	if (*sketch->at && strchr("^!~", *sketch->at))
		mark = *sketch->at++;
	name = sketch_word(sketch, "@(:=");
	probe = scene_probe(&sketch->scene, name, !!strncmp(name, "entry", 5));
	map_put(&sketch->probes, probe->id, probe);
	free(name);
	if (sketch_takes(sketch, '@'))
		call = strtoul(sketch->at, (char **)&sketch->at, 10);
	sketch_argument(sketch, probe);
	assert_true(sketch_takes(sketch, '='));
	node->size = (char *)sketch->record + sketch->size - (char *)node;
	node->probe = probe->id;
	node->stack = sketch_stack(sketch, probe, parent, call, mark)->id;
	node->value = sketch_value(sketch, probe);
	if (sketch_takes(sketch, '{')) {
		do
			sketch_node(sketch, probe, depth + 1);
		while (sketch_takes(sketch, ' '));
		assert_true(sketch_takes(sketch, '}'));
	}
	node->return_ns = ++sketch->clock;
}

/* tree_release() it. Functions whose names start with "entry" have the tag 0. */
static inline struct tree *sketch_tree(struct sketch *sketch, const char *text)
{
	struct ks_rec_tree *rec = (struct ks_rec_tree *)sketch->record;
	uint64_t root_bytes[64];
	struct ks_rec_node *root = (struct ks_rec_node *)root_bytes;
	struct tree *tree;

	sketch->at = text;
	sketch->size = 0;
	sketch_extend(sketch, sizeof(*rec));
	sketch_node(sketch, NULL, 0);
	assert_string_equal(sketch->at, "");

	/* The root is no node of the record. */
	memcpy(root, rec->nodes, rec->nodes->size);
	rec->rec.size = sketch->size - root->size;
	memmove(rec->nodes, (char *)rec->nodes + root->size, rec->rec.size - sizeof(*rec));
	tree = tree_new(rec);
	assert_null(tree_add(tree, rec, &sketch->probes, &sketch->stacks));
	tree_finish(tree, &(struct call){
		.probe = map_get(&sketch->probes, root->probe),
		.stack = map_get(&sketch->stacks, root->stack),
		.entry_ns = root->entry_ns, .return_ns = root->return_ns, .raw = root->value,
		.returned = true,
	}, root + 1, root->size - sizeof(*root));
	return tree;
}

static inline void sketch_free(struct sketch *sketch)
{
	map_free(&sketch->probes, NULL);
	map_free(&sketch->stacks, NULL);
	map_free(&sketch->stacks_by_name, NULL);
	scene_free(&sketch->scene);
}

#endif
