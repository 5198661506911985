// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "layout.h"
#include "lines/variables.h"
#include "locals.h"
#include "place.h"

/* NULL without debug information. */
static const struct place *debug_place(struct scope *scope, uint64_t address)
{
	const struct stack *around = scope->decision->call->stack;
	const struct place *place = NULL;
	struct stack *stack;

	if (!address || !dictionary_has_lines(scope->dictionary))
		return NULL;
	/* Its callers tell which of several functions of one name it is. */
	stack = xcalloc(1, sizeof(*stack) + (around->nr_frames + 1) * sizeof(struct frame));
	stack->frames[0] = frame_at(scope, address);
	for (stack->nr_frames = 1; stack->nr_frames <= around->nr_frames; stack->nr_frames++)
		stack->frames[stack->nr_frames] = around->frames[stack->nr_frames - 1];
	dictionary_add_lines(scope->dictionary, stack);
	if (stack->frames[0].file)
		place = stack->frames[0].place;
	free(stack);
	return place;
}

static struct variable *variables_at(struct scope *scope, uint64_t address, size_t *count)
{
	const struct place *place = debug_place(scope, address);

	*count = 0;
	return place ? place_variables(place, count) : NULL;
}

/* Macros such as min() and get_user() have variables that no reader of the source sees. */
static bool is_worth_naming(const struct variable *variable)
{
	return *variable->name != '_' && strlen(variable->name) <= MAX_NAME;
}

/* Whether a variable of @size bytes, in a register that has @held, has the value of @term. */
static bool has_value(const struct term *held, uint64_t size, const struct term *term)
{
	if (held == term)
		return size >= term->size;
	if (size != term->size)
		return false;
	return (term->kind == TERM_LOW && term->left == held) ||
	       (held->kind == TERM_SIGN_EXTEND && held->left == term && held->number == size);
}

/* A variable that held a value on the way must not have gone out of scope, or moved on to another. */
static bool may_still_hold(struct scope *scope, const struct variable *earlier, uint64_t size,
			   const struct term *term)
{
	const struct test *test = scope->test;
	size_t count;
	struct variable *variables = variables_at(scope, test->condition->address, &count);
	bool holds = false;

	for (const struct variable *now = variables; count--; now++) {
		const struct term *held = now->reg < NR_REGS ? test->registers[now->reg] : NULL;

		if (now->identity == earlier->identity)
			holds = now->storage == IN_REGISTER ? held && has_value(held, size, term) :
							      now->storage != FROM_REGISTER;
	}
	free(variables);
	return holds;
}

static bool find_in_registers(struct scope *scope, uint64_t address,
			      const struct term *const registers[NR_REGS], const struct term *term,
			      struct description *local)
{
	struct variable *variables, *best = NULL;
	bool present = false;
	Dwarf_Word size;
	size_t count;

	for (size_t i = 0; i < NR_REGS; i++)
		present |= registers[i] && has_value(registers[i], term->size, term);
	if (!present)
		return false;
	variables = variables_at(scope, address, &count);
	for (struct variable *variable = variables; count--; variable++) {
		if (variable->storage != IN_REGISTER || variable->reg >= NR_REGS ||
		    !registers[variable->reg] || !is_worth_naming(variable) ||
		    dwarf_aggregate_size(&variable->type, &size) || size > WORD ||
		    !has_value(registers[variable->reg], size, term) ||
		    !may_still_hold(scope, variable, size, term))
			continue;
		/* The "ptr" of IS_ERR() is less to the point than its caller's name for it. */
		if (!best || (best->in_header && !variable->in_header))
			best = variable;
	}
	if (best)
		*local = (struct description){
			.name = phrase(scope, "%s", best->name),
			.type = c_type_of_btf(dictionary_debug_type(scope->dictionary, &best->type)),
		};
	free(variables);
	return best;
}

static bool find_in_register(struct scope *scope, uint64_t address, unsigned int reg,
			     const struct term *held, const struct term *term, struct description *local)
{
	const struct term *registers[NR_REGS] = {};

	if (!address || reg >= NR_REGS)
		return false;
	registers[reg] = held;
	return find_in_registers(scope, address, registers, term, local);
}

bool local_holding(struct scope *scope, const struct term *term, struct description *local)
{
	const struct term *whole = term->kind == TERM_LOW ? term->left : term;
	const struct test *test = scope->test;

	if (!dictionary_has_lines(scope->dictionary))
		return false;
	return find_in_registers(scope, test->condition->address, test->registers, term, local) ||
	       find_in_register(scope, term->held_at, term->held_in, term, term, local) ||
	       (whole != term && find_in_register(scope, whole->held_at, whole->held_in, whole, term, local));
}

/* Whether @variable's value at the test is @base plus some number, and which. */
static bool is_based_on(const struct test *test, const struct variable *variable, const struct term *base,
			uint64_t *distance)
{
	const struct term *held;

	if ((variable->storage != IN_REGISTER && variable->storage != FROM_REGISTER) ||
	    variable->reg >= NR_REGS)
		return false;
	held = test->registers[variable->reg];
	*distance = variable->offset;
	if (held && held->kind == TERM_ADD && held->size == WORD && term_is_constant(held->right)) {
		*distance += held->right->bits;
		held = held->left;
	}
	return held == base;
}

struct object local_pointing_at(struct scope *scope, const struct term *base, uint64_t offset)
{
	size_t count;
	struct variable *variables = variables_at(scope, scope->test->condition->address, &count);
	struct object best = { .by_pointer = true };
	uint64_t distance;

	for (struct variable *variable = variables; count--; variable++) {
		struct btf_ref pointee;
		struct c_type type;

		if (!is_worth_naming(variable) || !is_based_on(scope->test, variable, base, &distance))
			continue;
		type = c_type_of_btf(dictionary_debug_type(scope->dictionary, &variable->type));
		pointee = c_type_pointee(&type);
		if (offset - distance < layout_size(pointee) && layout_size(pointee) > layout_size(best.type))
			best = (struct object){ { .name = phrase(scope, "%s", variable->name) }, true, pointee,
						offset - distance };
	}
	free(variables);
	return best;
}

/* Whether @address lies in the function that was called or in its cold part, and so in its frame. */
static bool is_in_own_frame(struct scope *scope, uint64_t address)
{
	const char *own = scope_probe(scope)->function, *function = frame_at(scope, address).function;
	size_t length = strlen(own);

	return function && !strncmp(function, own, length) &&
	       (!function[length] || !strncmp(function + length, ".cold", strlen(".cold")));
}

/* From the stack pointer at entry. */
static bool find_start(struct scope *scope, uint64_t address, const struct variable *variable,
		       uint64_t *start)
{
	const struct test *test = scope->test;
	const struct term *base;

	*start = variable->offset;
	if (variable->storage == AT_FRAME) {
		*start += scope->decision->arch->call_pushes;
		return is_in_own_frame(scope, address);
	}
	if (variable->storage != AT_REGISTER || variable->reg >= NR_REGS || address != test->condition->address)
		return false;
	base = test->registers[variable->reg];
	if (base)
		*start += base->number;
	return base && base->kind == TERM_STACK;
}

const char *local_on_stack(struct scope *scope, uint64_t address, uint64_t *offset,
			   struct btf_ref *type)
{
	struct variable *best = NULL;
	uint64_t start, within = 0;
	const char *name = NULL;
	Dwarf_Word size;
	size_t count;
	struct variable *variables = variables_at(scope, address, &count);

	for (struct variable *variable = variables; count--; variable++) {
		if (!is_worth_naming(variable) || !find_start(scope, address, variable, &start) ||
		    dwarf_aggregate_size(&variable->type, &size) || *offset - start >= size)
			continue;
		if (!best || (best->in_header && !variable->in_header)) {
			best = variable;
			within = *offset - start;
		}
	}
	if (best) {
		name = phrase(scope, "%s", best->name);
		*type = dictionary_debug_type(scope->dictionary, &best->type);
		*offset = within;
	}
	free(variables);
	return name;
}

struct btf_ref global_type(struct scope *scope, const char *name)
{
	const struct place *place = debug_place(scope, scope->test->address);
	Dwarf_Die type;

	if (!place || !place_global(place, name, &type))
		return (struct btf_ref){};
	return dictionary_debug_type(scope->dictionary, &type);
}
