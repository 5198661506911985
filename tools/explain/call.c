// SPDX-License-Identifier: GPL-2.0
/* Names the arguments of the call that is explained, and the results of its callees. */
#include <bpf/btf.h>
#include <fnmatch.h>
#include <string.h>

#include "quantity.h"
#include "select/prototype.h"

/* With more arguments than this, a call is shown without them. */
#define MAX_SHOWN	3
#define MAX_ARGUMENT	32

/* A function, as far as it is known. Any part may be missing. */
struct signature {
	const char *name;
	const struct probe *probe;
	const struct prototype *prototype;
	struct btf_ref type;
};

const char *callee_name(struct scope *scope, const struct invocation *call)
{
	struct located function;

	if (call->node)
		return call->node->probe->function;
	if (!dictionary_locate(scope->dictionary, scope_probe(scope), call->function, &function) ||
	    function.offset || function.class != SYMBOL_CODE)
		return NULL;
	/* arm64 gives its string functions a second name, for code that runs at any address. */
	return function.name + (strncmp(function.name, "__pi_", 5) ? 0 : 5);
}

static struct signature signature_of_probe(struct scope *scope, const struct probe *probe)
{
	struct signature signature = { .name = probe->function, .probe = probe };

	if (probe->prototype && probe->prototype->syscall == probe->syscall) {
		signature.prototype = probe->prototype;
		signature.type = dictionary_function(scope->dictionary, probe);
	}
	return signature;
}

static struct signature signature_of(struct scope *scope, const struct invocation *call)
{
	struct signature signature = {};

	if (call->node)
		return signature_of_probe(scope, call->node->probe);
	if (!call->function)
		return signature;
	signature.name = callee_name(scope, call);
	signature.type = dictionary_function_at(scope->dictionary, scope_probe(scope), call->function,
						&signature.prototype);
	return signature;
}

static const struct btf_type *function_type(const struct signature *signature)
{
	const struct btf_type *type;

	if (!signature->type.id)
		return NULL;
	type = btf_underlying(signature->type.btf, signature->type.id);
	return btf_is_func_proto(type) ? type : NULL;
}

/* A prototype has no members, so for a pointer BTF has to say what it leads to. */
static struct c_type with_target(struct c_type type, const struct signature *signature, uint32_t id)
{
	if (type.kind == C_POINTER)
		type.target = c_type_of_btf((struct btf_ref){ signature->type.btf, id }).target;
	return type;
}

/* C has no type for a capability, and the "int cap" of pci_find_capability() is something else. */
static bool is_capability(const struct signature *signature, const struct parameter *parameter)
{
	return parameter->name && !strcmp(parameter->name, "cap") && parameter->type == KS_TYPE_S32 &&
	       !fnmatch("@(*capable*|has_*capability*)", signature->name, FNM_EXTMATCH);
}

static const struct parameter *parameter_of(const struct signature *signature, uint64_t index)
{
	if (!signature->prototype || index >= signature->prototype->nr_args)
		return NULL;
	return &signature->prototype->args[index];
}

static struct c_type type_of_parameter(const struct signature *signature, uint64_t index)
{
	const struct parameter *parameter = parameter_of(signature, index);
	const struct btf_type *function = function_type(signature);
	const struct btf_param *declared;
	struct c_type type;

	if (!parameter)
		return (struct c_type){};
	type = c_type_of_saved(parameter->type, parameter);
	if (is_capability(signature, parameter))
		type.notation = NOTATION_CAPABILITY;
	index -= prototype_hidden_args(signature->prototype);
	if (!function || index >= btf_vlen(function))
		return type;
	declared = &btf_params(function)[index];
	if (strcmp(btf_name(signature->type.btf, declared->name_off), parameter->name ?: "") != 0)
		return type;
	return with_target(type, signature, declared->type);
}

static struct c_type type_of_result(const struct signature *signature)
{
	const struct btf_type *function = function_type(signature);
	struct c_type type;

	if (!signature->prototype)
		return c_type_of_saved(signature->probe ? signature->probe->ret : KS_TYPE_AUTO, NULL);
	type = c_type_of_saved(signature->prototype->ret.type, &signature->prototype->ret);
	return function ? with_target(type, signature, function->type) : type;
}

bool has_parameter(struct scope *scope, const struct term *result, unsigned int index)
{
	const struct prototype *prototype = signature_of(scope, result->call).prototype;

	return !prototype || prototype->more_args || index < prototype->nr_args;
}

struct c_type parameter_type(struct scope *scope, const struct term *result, unsigned int index)
{
	struct signature signature = signature_of(scope, result->call);

	return type_of_parameter(&signature, index);
}

/* A clone has no prototype, but its caller may know what it gave it. */
static struct c_type type_given_by_caller(struct scope *scope, uint64_t index)
{
	const struct terms *terms = &scope->caller->decision->terms;
	const struct term *given = NULL;
	struct c_type type;

	for (size_t i = 0; i < terms->count && index < MAX_ARGUMENT_REGS; i++) {
		const struct term *result = terms->all[i];

		if (result->kind != TERM_RESULT || result->call->node != scope->decision->call)
			continue;
		if (!result->call->arguments[index] || (given && given != result->call->arguments[index]))
			return (struct c_type){};
		given = result->call->arguments[index];
	}
	type = given ? describe(scope->caller, given).type : (struct c_type){};
	return type.kind == C_POINTER ? type : (struct c_type){};
}

struct description describe_argument(struct scope *scope, const struct term *argument)
{
	struct signature signature = signature_of_probe(scope, scope_probe(scope));
	const struct parameter *parameter = parameter_of(&signature, argument->number);
	struct description what = { .type = type_of_parameter(&signature, argument->number) };

	if (parameter && parameter->name && *parameter->name)
		what.name = parameter->name;
	else if (!parameter && scope->caller)
		what.type = type_given_by_caller(scope, argument->number);
	return what;
}

static bool is_named_as_mask(const struct parameter *parameter)
{
	return parameter->name && !fnmatch("*@(flag|mask|mode|gfp)*", parameter->name, FNM_EXTMATCH);
}

/* A number goes by its value, and the rest by the caller's name for it, or else the callee's. */
static const char *argument_text(struct scope *scope, const struct signature *signature,
				 const struct invocation *call, unsigned int index)
{
	const struct parameter *parameter = parameter_of(signature, index);
	const struct term *term = call->arguments[index];
	struct c_type type = type_of_parameter(signature, index);
	const char *text = NULL;
	struct description what;

	if (type.notation == NOTATION_PLAIN && is_named_as_mask(parameter) && !parameter->nr_enumerators)
		type.notation = NOTATION_MASK;
	if (term && type.size && term_is_known(term, type.size) &&
	    (type.kind == C_POINTER ? !term->bits : !parameter->aggregate)) {
		text = value_text(scope, &type, term->bits);
	} else if (term) {
		what = describe(scope, term);
		if (!what.has_call && !what.indirect && !what.truncated && !what.operators)
			text = what.name;
	}
	if (text && strlen(text) <= MAX_ARGUMENT)
		return text;
	/* A parameter that is called "s" or "p1" says nothing. */
	text = parameter->name ?: "";
	return strlen(text) > 2 && strlen(text) <= MAX_ARGUMENT ? text : "...";
}

static const char *arguments_text(struct scope *scope, const struct signature *signature,
				  const struct invocation *call)
{
	const struct prototype *prototype = signature->prototype;
	unsigned int count = prototype ? min_u64(prototype->nr_args, MAX_ARGUMENT_REGS) : 0;
	const char *list = "", *last = "";

	if (!prototype || prototype->more_args || prototype->syscall)
		return "...";
	for (unsigned int i = prototype_hidden_args(prototype); i < count; i++) {
		bool shown = count <= MAX_SHOWN || is_capability(signature, &prototype->args[i]);
		const char *text = shown ? argument_text(scope, signature, call, i) : "...";

		if (strcmp(text, "...") != 0 || strcmp(last, "...") != 0)
			list = phrase(scope, "%s%s%s", list, *list ? ", " : "", text);
		last = text;
	}
	return list;
}

struct description describe_result(struct scope *scope, const struct term *result)
{
	struct signature signature = signature_of(scope, result->call);
	struct description what = { .type = type_of_result(&signature), .has_call = true };

	if (!signature.name)
		return what;
	what.name = phrase(scope, "%s(%s)", signature.name, arguments_text(scope, &signature, result->call));
	if (strlen(what.name) > MAX_NAME)
		what.name = phrase(scope, "%s(...)", signature.name);
	return what;
}
