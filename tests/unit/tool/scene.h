/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the probes, stacks and calls that a kernel would, for the tests of the answers. */
#ifndef SCENE_H
#define SCENE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "lib/util.h"
#include "stream/model.h"

#include <cmocka.h>

#define SCENE_MAX 512

/* All zeroes is an empty one. It owns what it makes. */
struct scene {
	struct probe *probes[SCENE_MAX];
	struct stack *stacks[SCENE_MAX];
	size_t nr_probes;
	size_t nr_stacks;
};

static inline struct probe *scene_probe(struct scene *scene, const char *function, int tag)
{
	struct probe *probe;

	for (size_t i = 0; i < scene->nr_probes; i++)
		if (!strcmp(scene->probes[i]->function, function))
			return scene->probes[i];
	assert_true(scene->nr_probes < SCENE_MAX);
	probe = xcalloc(1, sizeof(*probe));
	scene->probes[scene->nr_probes++] = probe;
	probe->id = scene->nr_probes;
	probe->function = xstrdup(function);
	probe->tag = tag;
	return probe;
}

/* Frames that have one name have one address. */
static inline struct frame scene_frame(const char *function, const char *module)
{
	struct frame frame = { .function = function, .module = module, .offset = 1, .size = 2 };

	while (*function)
		frame.address = frame.address * 131 + (unsigned char)*function++;
	return frame;
}

static inline struct stack *scene_stack(struct scene *scene, const struct frame *frames, size_t count)
{
	struct stack *stack = xcalloc(1, sizeof(*stack) + count * sizeof(*frames));

	assert_true(scene->nr_stacks < SCENE_MAX);
	scene->stacks[scene->nr_stacks++] = stack;
	stack->id = scene->nr_stacks;
	stack->nr_frames = count;
	memcpy(stack->frames, frames, count * sizeof(*frames));
	return stack;
}

static inline void scene_free(struct scene *scene)
{
	for (size_t i = 0; i < scene->nr_probes; i++) {
		free(scene->probes[i]->function);
		free(scene->probes[i]);
	}
	for (size_t i = 0; i < scene->nr_stacks; i++)
		stack_free(scene->stacks[i]);
}

#endif
