// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/kcore.h"
#include "lib/util.h"
#include "members.h"
#include "objects.h"
#include "select/btf_index.h"
#include "select/prototype.h"
#include "stream/identity.h"

/* A list that changes while it is walked may never come back to its start. */
#define TASKS_MOST (1 << 20)

struct extent {
	uint64_t offset;
	size_t size;
};

static struct extent find_extent(struct objects *objects, const char *path)
{
	const char *colon = strchr(path, ':'), *name = colon ? colon + 1 : path;
	char *module = colon ? xstrndup(path, colon - path) : NULL;
	/* What is a module here is built into other kernels. */
	const struct btf *btf = types_index(&objects->types, module)->btf ?: types_index(&objects->types, NULL)->btf;
	size_t length = strcspn(name, ".");
	struct member member = { .type = btf ? composite_find(btf, name, length) : 0 };
	uint64_t bit = 0;
	int64_t size;

	free(module);
	while (member.type && name[length]) {
		const struct btf_type *type = btf_underlying(btf, member.type);

		name += length + 1;
		length = strcspn(name, ".");
		if (!btf_is_composite(type) || !member_find(btf, type, name, length, &member) || member.width)
			return (struct extent){ NO_OFFSET, 0 };
		bit += member.bit;
	}
	size = member.type ? btf__resolve_size(btf, member.type) : 0;
	return size > 0 ? (struct extent){ bit / 8, size } : (struct extent){ NO_OFFSET, 0 };
}

static const struct extent *extent_of(struct objects *objects, const char *member)
{
	struct extent *known, found;
	uint64_t key = 0;

	for (const char *at = member; *at; at++)
		key = identity_add(key, *at);
	known = map_get(&objects->members, key);
	if (!known) {
		found = find_extent(objects, member);
		known = xmemdup(&found, sizeof(found));
		map_put(&objects->members, key, known);
	}
	return known;
}

uint64_t object_offset(struct objects *objects, const char *member)
{
	return extent_of(objects, member)->offset;
}

size_t object_size(struct objects *objects, const char *member)
{
	return extent_of(objects, member)->size;
}

static const struct kcore *kcore_of(struct objects *objects)
{
	if (!objects->is_open)
		objects->kcore = kcore_open();
	objects->is_open = true;
	return objects->kcore;
}

size_t object_copy(struct objects *objects, uint64_t address, void *bytes, size_t size)
{
	return (int64_t)address < 0 && kcore_of(objects) ? kcore_read(objects->kcore, address, bytes, size) : 0;
}

uint64_t object_word(struct objects *objects, uint64_t address)
{
	uint64_t word;

	return object_copy(objects, address, &word, sizeof(word)) == sizeof(word) ? word : 0;
}

uint64_t object_number(struct objects *objects, uint64_t object, const char *member)
{
	const struct extent *extent = extent_of(objects, member);
	size_t size = min_u64(extent->size, sizeof(uint64_t));
	uint64_t number = 0;

	return object && size && object_copy(objects, object + extent->offset, &number, size) == size ? number : 0;
}

char *object_chars(struct objects *objects, uint64_t object, const char *member)
{
	const struct extent *extent = extent_of(objects, member);
	char *chars = xcalloc(1, extent->size + 1);

	if (object && extent->size && object_copy(objects, object + extent->offset, chars, extent->size))
		return chars;
	free(chars);
	return NULL;
}

/* Gives the task in a list of them whose @key is @value, or 0. @node is how they are linked. */
static uint64_t search(struct objects *objects, uint64_t start, const char *node, const char *key, uint32_t value)
{
	uint64_t at = start;

	for (size_t i = 0; at && i < TASKS_MOST; i++) {
		uint64_t task = at - object_offset(objects, node);

		if (object_number(objects, task, key) == value)
			return task;
		at = object_word(objects, at);
		if (at == start)
			break;
	}
	return 0;
}

/* /proc/kcore has a copy of its reader's own task_struct, which leads into the list without a symbol. */
static uint64_t node_before_own(struct objects *objects)
{
	uint64_t tasks = object_offset(objects, "task_struct.tasks"), pid = object_offset(objects, "task_struct.pid");
	size_t size = 0;
	const char *own = kcore_of(objects) ? kcore_own_task(objects->kcore, &size) : NULL;
	uint64_t previous;
	pid_t number;

	if (!own || tasks > size - 2 * sizeof(uint64_t) || pid > size - sizeof(number))
		return 0;
	memcpy(&number, own + pid, sizeof(number));
	/* The copy has no address of its own, but the node before it points to that. */
	memcpy(&previous, own + tasks + sizeof(uint64_t), sizeof(previous));
	return number == getpid() ? previous : 0;
}

uint64_t object_of_task(struct objects *objects, uint32_t pid, uint32_t tid)
{
	uint64_t process;

	if (!objects->own_node)
		objects->own_node = object_word(objects, node_before_own(objects));
	process = pid ? search(objects, objects->own_node, "task_struct.tasks", "task_struct.tgid", pid) : 0;
	if (!process || pid == tid)
		return process;
	return search(objects, process + object_offset(objects, "task_struct.thread_node"), "task_struct.thread_node",
		      "task_struct.pid", tid);
}

void objects_free(struct objects *objects)
{
	kcore_close(objects->kcore);
	types_free(&objects->types);
	map_free(&objects->members, free);
	*objects = (struct objects){};
}
