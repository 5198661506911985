// SPDX-License-Identifier: GPL-2.0
/* Names what lies at an address: a member, an element, a global or a per-CPU variable. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "locals.h"
#include "quantity.h"
#include "select/prototype.h"

#define MAX_SUM_DEPTH	6
#define MAX_OFFSET	(1 << 24)
/* A number is followed by less padding than this, unless the next variable starts a page. */
#define CACHE_LINE	64
/* A struct or an array of this size, or more, starts at a multiple of it. */
#define TWO_WORDS	16

/* base + index * stride + offset. Either term may be NULL. */
struct sum {
	const struct term *terms[2];
	uint64_t factors[2];
	uint64_t offset;
};

enum { BASE, INDEX };

/* A struct, an array or a number, and where in it an address lies. */
struct object {
	struct description what;	/* of the pointer to it if @by_pointer, or else of itself */
	bool by_pointer;
	struct btf_ref type;
	uint64_t offset;
};

static bool add_up(struct sum *sum, const struct term *term, uint64_t factor, int depth)
{
	bool divisible = term->size == WORD && depth < MAX_SUM_DEPTH;

	if (term_is_constant(term)) {
		sum->offset += term->bits * factor;
		return true;
	}
	if (divisible && term->kind == TERM_ADD)
		return add_up(sum, term->left, factor, depth + 1) &&
		       add_up(sum, term->right, factor, depth + 1);
	if (divisible && term->kind == TERM_MULTIPLY && term_is_constant(term->right))
		return add_up(sum, term->left, factor * term->right->bits, depth + 1);
	if (divisible && term->kind == TERM_SHIFT_LEFT && term_is_constant(term->right))
		return add_up(sum, term->left, factor << term->right->bits % 64, depth + 1);
	for (size_t i = 0; i < ARRAY_SIZE(sum->terms); i++) {
		if (sum->terms[i] && sum->terms[i] != term)
			continue;
		sum->terms[i] = term;
		sum->factors[i] += factor;
		return true;
	}
	return false;
}

static bool split_address(struct scope *scope, const struct term *address, struct sum *sum)
{
	*sum = (struct sum){};
	if (!add_up(sum, address, 1, 0))
		return false;
	if (!sum->terms[BASE])
		return true;
	/* A global array has no base but the constant. */
	if (sum->factors[BASE] != 1 || (!sum->terms[INDEX] && is_kernel_address(sum->offset)) ||
	    (sum->factors[INDEX] == 1 && describe(scope, sum->terms[INDEX]).type.kind == C_POINTER))
		*sum = (struct sum){ { sum->terms[INDEX], sum->terms[BASE] },
				     { sum->factors[INDEX], sum->factors[BASE] }, sum->offset };
	return (!sum->terms[BASE] || sum->factors[BASE] == 1) && (!sum->terms[INDEX] || sum->factors[INDEX]);
}

/*
 * Looks for a traced callee that was given the memory at @sum as a struct. Of several, such as a
 * socket and the lock in it, it takes the largest.
 */
static struct object object_passed_on(struct scope *scope, const struct sum *sum)
{
	const struct terms *terms = &scope->decision->terms;
	struct object best = { .by_pointer = true };

	for (size_t i = 0; i < terms->count; i++) {
		const struct term *result = terms->all[i];

		if (result->kind != TERM_RESULT || !result->call->node)
			continue;
		for (unsigned int n = 0; n < MAX_ARGUMENT_REGS; n++) {
			struct sum given = {};
			struct btf_ref pointee;
			struct c_type type;
			char *name;

			if (!result->call->arguments[n] || !add_up(&given, result->call->arguments[n], 1, 0) ||
			    given.terms[BASE] != sum->terms[BASE] || given.factors[BASE] != 1 ||
			    given.terms[INDEX])
				continue;
			type = parameter_type(scope, result, n);
			pointee = c_type_pointee(&type);
			name = composite_name(pointee);
			if (name && sum->offset - given.offset < layout_size(pointee) &&
			    layout_size(pointee) > layout_size(best.type)) {
				best.type = pointee;
				best.offset = sum->offset - given.offset;
			}
			free(name);
		}
	}
	return best;
}

static struct object object_pointed_to(struct scope *scope, const struct sum *sum)
{
	struct description pointer = describe(scope, sum->terms[BASE]);
	struct object object = { pointer, true, c_type_pointee(&pointer.type), sum->offset };

	if (object.type.id && (sum->offset < layout_size(object.type) || sum->terms[INDEX]))
		return object;
	return object_passed_on(scope, sum);
}

/*
 * A struct on the stack has the type that its callees take it as: "kern_path(name, 0, &path)".
 * Variables of different blocks share their places there, and then callees disagree.
 */
static bool is_only_passed_as(struct scope *scope, const struct term *address, struct btf_ref type)
{
	const struct terms *terms = &scope->decision->terms;

	for (size_t i = 0; i < terms->count; i++) {
		const struct term *result = terms->all[i];

		for (unsigned int n = 0; result->kind == TERM_RESULT && n < MAX_ARGUMENT_REGS; n++) {
			struct c_type other;

			if (result->call->arguments[n] != address || !has_parameter(scope, result, n))
				continue;
			other = parameter_type(scope, result, n);
			other.target = c_type_pointee(&other);
			if (!other.target.id || btf_underlying(other.target.btf, other.target.id) !=
						btf_underlying(type.btf, type.id))
				return false;
		}
	}
	return true;
}

static struct object object_on_stack(struct scope *scope, const struct term *load, uint64_t offset)
{
	const struct terms *terms = &scope->decision->terms;
	struct object object = { .by_pointer = true };

	for (size_t i = 0; i < terms->count && terms->all[i] != load; i++) {
		const struct term *result = terms->all[i];

		if (result->kind != TERM_RESULT || !result->call->node)
			continue;
		for (unsigned int n = 0; n < MAX_ARGUMENT_REGS; n++) {
			const struct term *given = result->call->arguments[n];
			struct c_type type;

			if (!given || given->kind != TERM_STACK)
				continue;
			type = parameter_type(scope, result, n);
			object.type = c_type_pointee(&type);
			object.offset = offset - given->number;
			if (object.offset < layout_size(object.type))
				return is_only_passed_as(scope, given, object.type) ? object : (struct object){};
		}
	}
	return (struct object){};
}

/* In read-only data, strings and the compiler's tables have no symbols of their own. */
static bool find_variable(struct scope *scope, uint64_t address, struct located *variable)
{
	return dictionary_locate(scope->dictionary, scope_probe(scope), address, variable) &&
	       (variable->class == SYMBOL_DATA || (variable->class == SYMBOL_READ_ONLY && !variable->offset));
}

static struct object global_object(struct scope *scope, const struct located *variable)
{
	/* A static variable in a function is NAME.N. */
	const char *name = phrase(scope, "%.*s", (int)strcspn(variable->name, "."), variable->name);
	struct object object = { .what.name = *name ? name : NULL, .offset = variable->offset };

	object.type = dictionary_variable(scope->dictionary, variable);
	if (!object.type.id)
		object.type = global_type(scope, name);
	if (layout_size(object.type) > variable->room)
		object.type.id = 0;
	return object;
}

/* @variable is left alone unless it is a global. @load is NULL if only the address is taken. */
static struct object find_object(struct scope *scope, const struct sum *sum, const struct term *load,
				 struct located *variable)
{
	const struct term *base = sum->terms[BASE];
	struct object object = {};
	uint64_t address = sum->offset;

	if (base && base->kind == TERM_STACK) {
		if (!load)
			return object;
		object.offset = base->number + sum->offset;
		object.what.name = local_on_stack(scope, load->address, &object.offset, &object.type);
		return object.what.name ? object : object_on_stack(scope, load, object.offset);
	}
	if (base && base->kind != TERM_PER_CPU)
		return object_pointed_to(scope, sum);
	if (base ? !term_is_constant(base->left) : !is_kernel_address(address))
		return object;
	if (base)
		address += base->left->bits;
	if (!find_variable(scope, address, variable)) {
		variable->name = NULL;
		return object;
	}
	return global_object(scope, variable);
}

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
static bool is_one_number(const struct term *load, uint64_t address, const struct located *variable)
{
	if (variable->offset || variable->room > CACHE_LINE)
		return false;
	return load->size < WORD || address % TWO_WORDS || variable->room < TWO_WORDS;
}

static struct location untyped_global(struct scope *scope, const struct term *load, uint64_t address,
				      const struct object *object, const struct located *variable)
{
	struct location location = { .what = object->what };

	if (!object->what.name || variable->offset + load->size > variable->room)
		return (struct location){};
	if (!is_one_number(load, address, variable)) {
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

/* It is a variable of its own, but from 6.2 to 6.14 the first member of pcpu_hot. */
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
		location = untyped_global(scope, load, sum.offset, &object, &variable);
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
