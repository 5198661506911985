// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "locals.h"
#include "object.h"
#include "select/prototype.h"

#define MAX_SUM_DEPTH 6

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

bool split_address(struct scope *scope, const struct term *address, struct sum *sum)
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
	object = local_pointing_at(scope, sum->terms[BASE], sum->offset);
	return object.type.id ? object : object_passed_on(scope, sum);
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

struct object find_object(struct scope *scope, const struct sum *sum, const struct term *load,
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
	if (!dictionary_locate(scope->dictionary, scope_probe(scope), address, variable) ||
	    variable->class == SYMBOL_CODE) {
		variable->name = NULL;
		return object;
	}
	return global_object(scope, variable);
}

