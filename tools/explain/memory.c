// SPDX-License-Identifier: GPL-2.0
/* Names what lies at an address: a member, an element, a global or a per-CPU variable. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "object.h"

#define MAX_OFFSET	(1 << 24)
#define CACHE_LINE	64
/* gcc starts a struct or an array of this size, or more, at a multiple of it. */
#define TWO_WORDS	16

/* The name of @part through a pointer or variable that is called @base. */
static struct description name_part(struct scope *scope, const struct object *object,
				    struct description base, const char *path)
{
	const char *name = operand_name(scope, &base, BINDS_POSTFIX);
	struct description what = { .has_call = base.has_call, .indirect = base.indirect };

	if (!object->by_pointer || *path == '[') {
		what.name = phrase(scope, "%s%s", name, path);
	} else if (*path) {
		what.name = phrase(scope, "%s->%s", name, path + 1);
	} else {
		what.name = phrase(scope, "*%s", operand_name(scope, &base, BINDS_PREFIX));
		what.binding = BINDS_PREFIX;
	}
	return what;
}

static struct description describe_part(struct scope *scope, const struct object *object,
					const struct part *part)
{
	char *composite = object->by_pointer ? composite_name(object->type) : NULL;
	struct description what = {};

	if (object->what.name)
		what = name_part(scope, object, object->what, part->path);
	/* With no variable to name, the type says whose member it is. */
	if (composite && *part->path == '.' && (!what.name || strlen(what.name) > MAX_NAME))
		what = (struct description){ .name = phrase(scope, "(%s *)->%s", composite, part->path + 1),
					     .indirect = true };
	free(composite);
	if (what.name && strlen(what.name) > MAX_NAME)
		what.name = NULL;
	return what;
}

static const char *index_name(struct scope *scope, const struct term *index)
{
	struct description what = describe(scope, index);

	if (what.name && !what.has_call && !what.truncated && strlen(what.name) <= MAX_NAME / 4)
		return what.name;
	return term_is_known(index, WORD) ? phrase(scope, "%" PRId64, (int64_t)index->bits) : "...";
}

static bool find_part(struct scope *scope, const struct sum *sum, const struct object *object,
		      struct extent extent, struct part *part)
{
	uint64_t size = layout_size(object->type);
	bool in_array;
	char *path;

	if (object->offset > MAX_OFFSET)
		return false;
	extent.bit += 8 * object->offset;
	if (sum->terms[INDEX]) {
		extent.stride = sum->factors[INDEX];
		extent.index = index_name(scope, sum->terms[INDEX]);
	}
	/* The pointer may itself be to the first of an array. */
	in_array = object->by_pointer && size && extent.stride == size;
	if (in_array)
		extent.stride = 0;
	if (!layout_find(object->type, &extent, part))
		return false;
	if (in_array) {
		path = xasprintf("[%s]%s", extent.index, part->path);
		in_array = snprintf(part->path, sizeof(part->path), "%s", path) < (int)sizeof(part->path);
		free(path);
		if (!in_array)
			return false;
	}
	part->bit -= 8 * object->offset;
	return true;
}

/* Without its type, only its place says whether it is more than the number that @load reads. */
static bool is_one_number(const struct term *load, const struct located *variable)
{
	uint64_t next = variable->start + variable->room, alignment = next & -next;

	/* The rest of its room must be no more than the padding that the next variable can need. */
	if (variable->offset || variable->room - load->size >= alignment)
		return false;
	if (variable->start % TWO_WORDS || variable->room < TWO_WORDS)
		return true;
	return load->size < WORD && variable->room <= CACHE_LINE;
}

static struct location untyped_global(struct scope *scope, const struct term *load,
				      const struct object *object, const struct located *variable)
{
	struct location location = { .what = object->what };

	/* Among constants, strings and the compiler's tables have no symbols of their own. */
	if (!object->what.name || variable->offset + load->size > variable->room ||
	    (variable->offset && variable->class == SYMBOL_READ_ONLY))
		return (struct location){};
	if (!is_one_number(load, variable)) {
		location.what = (struct description){
			.name = phrase(scope, "*(%s+%#" PRIx64 ")", object->what.name, variable->offset),
			.binding = BINDS_PREFIX, .indirect = true,
		};
		location.width = 8 * load->size;
	} else if (load->size >= sizeof(int) || variable->room == load->size) {
		location.width = 8 * load->size;
	}
	return location;
}

/* On x86-64 it is a variable of its own, but from 6.2 to 6.14 the first member of pcpu_hot. */
static bool is_current(const struct term *load, const struct located *variable)
{
	return variable->name && !variable->offset && load->size == WORD &&
	       (!strcmp(variable->name, "current_task") || !strcmp(variable->name, "pcpu_hot"));
}

static struct location locate_current(struct scope *scope)
{
	struct c_type type = { .kind = C_POINTER, .size = WORD,
			       .target = dictionary_struct(scope->dictionary, "task_struct") };

	return (struct location){ .what = { .name = "current", .type = type }, .width = 8 * WORD };
}

struct location locate_load(struct scope *scope, const struct term *load, uint64_t mask, bool whole)
{
	unsigned int first = __builtin_ctzll(mask), end = 64 - __builtin_clzll(mask);
	struct location location = {};
	struct located variable = {};
	struct object object;
	struct part part;
	struct sum sum;

	if (!scope->dictionary || !split_address(scope, load->left, &sum))
		return location;
	if (load->left->kind == TERM_PER_CPU && term_is_constant(load->left->left) &&
	    load->left->left->bits == (uint64_t)PER_CPU_CURRENT)
		return locate_current(scope);
	object = find_object(scope, &sum, load, &variable);
	if (is_current(load, &variable) && !sum.terms[INDEX])
		return locate_current(scope);
	if (find_part(scope, &sum, &object, (struct extent){ first, end - first, whole, 0, NULL }, &part)) {
		location = (struct location){ .what = describe_part(scope, &object, &part),
					      .shift = -(int)part.bit, .width = part.width };
		location.what.type = c_type_of_btf(part.type);
		if (part.in_doubt)
			location = (struct location){ .in_union = location.what.name };
	} else if (variable.name && !object.type.id && !sum.terms[INDEX]) {
		location = untyped_global(scope, load, &object, &variable);
	}
	return location;
}

const char *symbol_pointer(struct scope *scope, uint64_t address)
{
	struct located symbol;

	if (!is_kernel_address(address) ||
	    !dictionary_locate(scope->dictionary, scope_probe(scope), address, &symbol) ||
	    symbol.offset || strchr(symbol.name, '.') || strlen(symbol.name) >= MAX_NAME)
		return NULL;
	return phrase(scope, "%s%s", symbol.class == SYMBOL_CODE ? "" : "&", symbol.name);
}

struct description describe_address(struct scope *scope, const struct term *address)
{
	struct description what = { .type = { .kind = C_POINTER, .size = WORD }, .binding = BINDS_PREFIX };
	struct located variable = {};
	struct object object;
	struct part part;
	struct sum sum;

	if (term_is_constant(address)) {
		what.name = symbol_pointer(scope, address->bits);
		return what.name ? what : (struct description){};
	}
	if (address->kind != TERM_ADD)
		return (struct description){ .type = what.type };
	if (!scope->dictionary || !split_address(scope, address, &sum))
		return (struct description){};
	object = find_object(scope, &sum, NULL, &variable);
	/* The address of its first member is the pointer itself. */
	if (object.by_pointer && !object.offset && !sum.terms[INDEX] && object.type.id) {
		object.what.type = (struct c_type){ .kind = C_POINTER, .size = WORD, .target = object.type };
		return object.what;
	}
	if (!find_part(scope, &sum, &object, (struct extent){}, &part) || part.in_doubt)
		return (struct description){};
	what = describe_part(scope, &object, &part);
	if (what.name)
		what.name = phrase(scope, "&%s", what.name);
	what.binding = BINDS_PREFIX;
	what.type = (struct c_type){ .kind = C_POINTER, .size = WORD, .target = part.type };
	return what;
}

const char *load_origin(struct scope *scope, const struct term *load)
{
	struct description base;
	struct sum sum;
	bool negative;

	if (!split_address(scope, load->left, &sum) || !sum.terms[BASE] || sum.terms[INDEX])
		return NULL;
	base = describe(scope, sum.terms[BASE]);
	negative = (int64_t)sum.offset < 0;
	if (!base.name)
		return NULL;
	return phrase(scope, "%s%c%#" PRIx64, operand_name(scope, &base, BINDS_INFIX),
		      negative ? '-' : '+', negative ? -sum.offset : sum.offset);
}
