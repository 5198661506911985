// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "model.h"
#include "statuses.h"
#include "tree.h"

#include <uapi/kretstack_errno.h>

void parameter_free(struct parameter *parameter)
{
	free(parameter->enumerators);
}

void parameter_copy(struct parameter *to, const struct parameter *from)
{
	*to = *from;
	if (from->enumerators)
		to->enumerators = xmemdup(from->enumerators, from->nr_enumerators * sizeof(*from->enumerators));
}

void prototype_free(struct prototype *prototype)
{
	if (!prototype)
		return;
	parameter_free(&prototype->ret);
	for (size_t i = 0; i < KS_MAX_ARGS; i++)
		parameter_free(&prototype->args[i]);
	for (size_t i = 0; i < prototype->nr_members; i++)
		parameter_free(&prototype->members[i]);
	free(prototype->members);
	free(prototype);
}

const struct parameter *probe_parameter(const struct probe *probe, unsigned int index)
{
	const struct prototype *prototype = probe->prototype;

	if (!prototype || index >= prototype->nr_args || prototype->syscall != probe->syscall)
		return NULL;
	return &prototype->args[index];
}

const char *enumerator_name(const struct parameter *parameter, enum ks_type type, uint64_t raw)
{
	uint64_t bits = ks_value_of(type, raw).bits;

	if (ks_type_is_status(type))
		return status_name(type, bits);
	if (!parameter || parameter->type != type)
		return NULL;
	for (size_t i = 0; i < parameter->nr_enumerators; i++)
		if (parameter->enumerators[i].value == bits)
			return parameter->enumerators[i].name;
	return NULL;
}

struct ks_value argument_value(enum ks_type type, uint64_t raw)
{
	struct ks_value value = ks_value_of_argument(type, raw);

	/* An int of -100 is a file descriptor here, and not ENETDOWN. */
	if (type != KS_TYPE_PTR)
		value.outcome = KS_OUTCOME_OK;
	return value;
}

static size_t string_size(const char *string)
{
	return string ? strlen(string) + 1 : 0;
}

static const char *append(char **end, const char *string)
{
	char *start = *end;

	if (!string)
		return NULL;
	*end = mempcpy(start, string, strlen(string) + 1);
	return start;
}

struct stack *stack_copy(const struct stack *stack)
{
	size_t size = sizeof(*stack) + stack->nr_frames * sizeof(struct frame);
	struct stack *copy;
	char *end;

	for (size_t i = 0; i < stack->nr_frames; i++)
		size += string_size(stack->frames[i].function) +
			string_size(stack->frames[i].module) +
			string_size(stack->frames[i].build_id);
	copy = xcalloc(1, size);
	copy->id = stack->id;
	copy->truncated = stack->truncated;
	copy->incomplete = stack->incomplete;
	copy->relative = stack->relative;
	copy->nr_frames = stack->nr_frames;
	end = (char *)&copy->frames[copy->nr_frames];
	for (size_t i = 0; i < stack->nr_frames; i++) {
		copy->frames[i] = stack->frames[i];
		copy->frames[i].function = append(&end, stack->frames[i].function);
		copy->frames[i].module = append(&end, stack->frames[i].module);
		copy->frames[i].build_id = append(&end, stack->frames[i].build_id);
	}
	return copy;
}

void stack_free(struct stack *stack)
{
	if (!stack)
		return;
	free(stack->text.bytes);
	free(stack->json.bytes);
	free(stack);
}

/* By the time it is freed, a stack that the copy only points to may be gone. */
struct kept_call {
	struct call call;
	struct stack *own_stack;
	char strings[];
};

struct call *call_copy(const struct call *call)
{
	size_t size = sizeof(struct kept_call) + call->fields.size;
	struct kept_call *kept;
	char *end;

	for (size_t i = 0; i < call->probe->nr_args; i++)
		size += call->args[i].length;
	kept = xcalloc(1, size);
	kept->call = *call;
	tree_hold(call->tree);
	end = kept->strings;
	kept->call.fields.start = end;
	if (call->fields.size)
		end = mempcpy(end, call->fields.start, call->fields.size);
	for (size_t i = 0; i < call->probe->nr_args; i++) {
		if (!call->args[i].bytes)
			continue;
		kept->call.args[i].bytes = end;
		end = mempcpy(end, call->args[i].bytes, call->args[i].length);
	}
	if (!call->stack->id) {
		kept->own_stack = stack_copy(call->stack);
		kept->call.stack = kept->own_stack;
	}
	return &kept->call;
}

void call_free(struct call *call)
{
	struct kept_call *kept;

	if (!call)
		return;
	kept = container_of(call, struct kept_call, call);
	tree_release(call->tree);
	stack_free(kept->own_stack);
	free(kept);
}

const char *outcome_name(int32_t outcome, char buffer[OUTCOME_NAME_SIZE])
{
	const char *name = ks_outcome_name(outcome);

	if (name)
		return name;
	snprintf(buffer, OUTCOME_NAME_SIZE, "E%d", outcome);
	return buffer;
}

const char *type_name(enum ks_type type)
{
	static const char *const names[] = { KS_TYPE_NAMES };

	return type < ARRAY_SIZE(names) ? names[type] : names[KS_TYPE_AUTO];
}

const char *state_name(enum ks_state state)
{
	static const char *const names[] = { KS_STATE_NAMES };

	return state < ARRAY_SIZE(names) ? names[state] : "unknown";
}

const char *context_name(enum ks_context context)
{
	static const char *const names[] = { "task", "softirq", "hardirq", "nmi" };

	return context < ARRAY_SIZE(names) ? names[context] : "unknown";
}
