// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>

#include "select/btf_index.h"
#include "select/prototype.h"
#include "select/types.h"
#include "walk.h"

#include <parse/syntax.h>

#define RET (-1)

uint32_t scope_type_id(const struct scope *scope, int index)
{
	const struct btf_type *declaration = scope->declaration;

	if (!declaration)
		return 0;
	if (index == RET)
		return declaration->type;
	index -= (int)prototype_hidden_args(scope->prototype);
	return index >= 0 && index < btf_vlen(declaration) ? btf_params(declaration)[index].type : 0;
}

static const struct parameter *parameter_at(const struct scope *scope, int index)
{
	const struct prototype *prototype = scope->prototype;

	if (!prototype || index >= (int)prototype->nr_args)
		return NULL;
	return index == RET ? &prototype->ret : &prototype->args[index];
}

/* A system call has only the spelling of its types, such as "const struct iovec *". */
static void start_from_spelling(struct walk *walk, const char *declared)
{
	const char *name = declared + (strncmp(declared, "const ", 6) ? 0 : 6);
	char *word;
	int id;

	for (const char *star = declared; (star = strchr(star, '*')); star++)
		walk->pointers++;
	if (!strncmp(name, "struct ", 7) || !strncmp(name, "union ", 6)) {
		name = strchr(name, ' ') + 1;
		walk->place.type = composite_recall(walk->btf, walk->composites, name, name_length(name));
		return;
	}

	word = xstrndup(name, name_length(name));
	id = btf__find_by_name_kind(walk->btf, word, BTF_KIND_TYPEDEF);
	if (id < 0 && strcmp(word, "unsigned") != 0)
		id = btf__find_by_name_kind(walk->btf, word, BTF_KIND_INT);
	walk->place.type = id < 0 ? 0 : id;
	free(word);
}

/* An argument or result with no steps is read as --args or the call's value would be. */
static void resolve_plain(struct access *access, const struct scope *scope, int index, enum wish wish)
{
	const struct parameter *parameter = parameter_at(scope, index);
	enum ks_type type = parameter ? parameter->type : KS_TYPE_AUTO;

	if (index == RET && scope->ret_given)
		type = KS_TYPE_AUTO;
	else if (index != RET && (size_t)index < scope->arg_types->count)
		type = ks_type_parse(scope->arg_types->items[index]);
	if (parameter && type == parameter->type)
		parameter_copy(&access->value, &(struct parameter){ .nr_enumerators = parameter->nr_enumerators,
								    .enumerators = parameter->enumerators });

	if (wish == WISH_STRING && type == KS_TYPE_AUTO)
		type = KS_TYPE_STR;
	if (wish == WISH_NUMBER && ks_type_is_string(type))
		type = KS_TYPE_PTR;
	if (index != RET && type == KS_TYPE_U64)
		type = KS_TYPE_PLAIN64;
	if (index != RET && type == KS_TYPE_VOID)
		type = KS_TYPE_AUTO;

	access->value.type = type;
	access->size = ks_type_is_string(type) ? KS_STRING_MAX : 0;
	if (index != RET || access->size)
		snprintf(access->type, sizeof(access->type), "%s", type_name(type));
}

static int refuse_name(const struct scope *scope, const char *name, struct mistake *mistake)
{
	int length = (int)name_length(name);
	char *declaration;

	if (!scope->prototype)
		return mistake_at(mistake, name,
				  "%s has no prototype, so only ret and arg1 to arg%d can be used, with no members",
				  scope->function, KS_MAX_ARGS);
	declaration = prototype_declare(scope->prototype, scope->function);
	mistake_at(mistake, name, "%s has no argument %.*s%s", declaration, length, name,
		   !strcmp(name, "pid") || !strcmp(name, "comm") ? "; the task's are $pid and $comm" : "");
	free(declaration);
	return -1;
}

/* A pointer to a struct that has a meaning stands for that, unless a number is wanted. */
static int end_with_meaning(struct walk *walk, enum wish wish, const char *expression)
{
	const struct meaning *meaning = wish == WISH_NUMBER ? NULL : walk_meaning(walk);
	struct access before = *walk->access;
	struct walk further = *walk;

	if (meaning && meaning->fetch_type)
		return walk_end_as(walk, meaning->fetch_type, KS_SOCKADDR_MAX, expression);

	further.blame = expression;
	if (meaning && !meaning->describe && !walk_steps(&further, meaning->parts[0]))
		return walk_end(&further, wish, expression);
	*walk->access = before;
	return walk_end(walk, wish, expression);
}

/* Only a pointer can stand for something else. */
static bool needs_types(const struct scope *scope, int index, enum wish wish)
{
	const struct parameter *parameter = parameter_at(scope, index);

	if (index == RET ? wish != WISH_STRING : (size_t)index < scope->arg_types->count)
		return false;
	if (!parameter || parameter->type != KS_TYPE_PTR || !scope->btf || wish == WISH_NUMBER)
		return false;
	return wish == WISH_STRING || strstr(parameter->declared, "struct ");
}

static int resolve(struct access *access, const struct scope *scope, const char *expression,
		   const char *more, enum wish wish, struct mistake *mistake)
{
	struct walk walk = { .btf = scope->btf, .composites = scope->composites, .access = access,
			     .mistake = mistake };
	const char *steps = expression + name_length(expression);
	bool is_ret = steps - expression == 3 && !strncmp(expression, "ret", 3);
	int index = is_ret ? RET : argument_index(scope->prototype, expression, steps - expression);
	const struct parameter *parameter = parameter_at(scope, index);

	if (!is_ret && (index < 0 || (scope->prototype && !scope->prototype->more_args && !parameter)))
		return refuse_name(scope, expression, mistake);
	if (is_ret && parameter && scope->prototype->ret_unknown && !scope->ret_given)
		return mistake_at(mistake, expression, "the result of %s is unknown, as %s",
				  scope->function, scope->prototype->ret_unknown);
	snprintf(access->source, sizeof(access->source), is_ret ? "$retval" : "$arg%u",
		 (uint8_t)(index + 1));

	if (!*steps && !*more && !needs_types(scope, index, wish)) {
		resolve_plain(access, scope, index, wish);
		return 0;
	}
	if (!parameter || !scope->btf)
		return refuse_name(scope, expression, mistake);

	if (scope->declaration)
		walk.place.type = scope_type_id(scope, index);
	else
		start_from_spelling(&walk, parameter->declared);
	if (!walk.place.type && !strstr(parameter->declared, "void"))
		return mistake_at(mistake, expression, "BTF has no one definition for %s",
				  parameter->declared);
	if (walk_steps(&walk, steps))
		return -1;
	walk.blame = expression;
	return walk_steps(&walk, more) ? -1 : end_with_meaning(&walk, wish, expression);
}

static void resolve_task(struct access *access, const char *name)
{
	bool is_comm = !strcmp(name, "$comm");

	snprintf(access->source, sizeof(access->source), "%s", name);
	access->value.type = is_comm ? KS_TYPE_STR : KS_TYPE_U32;
	access->size = is_comm ? KS_COMM_LEN : 0;
}

static int check_wish(const struct access *access, const char *expression, enum wish wish,
		      struct mistake *mistake)
{
	if (wish == WISH_STRING && !ks_type_is_string(access->value.type))
		return mistake_at(mistake, expression, "%s is no string", expression);
	if (wish == WISH_NUMBER && access->size)
		return mistake_at(mistake, expression, "%s is no number", expression);
	if (wish == WISH_NUMBER && access->value.type == KS_TYPE_VOID)
		return mistake_at(mistake, expression, "the function returns nothing");
	return 0;
}

struct scope scope_for(struct types *types, const char *module, const char *function,
		       const struct prototype *prototype)
{
	static const struct strings none;
	const struct btf_index *index = types_index(types, module);
	struct scope scope = { .function = function, .prototype = prototype, .btf = index->btf,
			       .composites = types_composites(types, module), .arg_types = &none };
	const struct btf_entry *entry;

	if (!prototype || prototype->syscall)
		return scope;
	entry = btf_index_function(index, function);
	if (entry)
		scope.declaration = btf__type_by_id(index->btf, btf__type_by_id(index->btf, entry->id)->type);
	else
		scope.btf = NULL;
	return scope;
}

int access_resolve(struct access *access, const struct scope *scope, const char *expression,
		   const char *more, enum wish wish, struct mistake *mistake)
{
	int ret = 0;

	*access = (struct access){};
	if (*expression == '$')
		resolve_task(access, expression);
	else
		ret = resolve(access, scope, expression, more, wish, mistake);
	if (!ret)
		ret = check_wish(access, expression, wish, mistake);
	if (ret)
		access_free(access);
	return ret;
}

void access_free(struct access *access)
{
	parameter_free(&access->value);
	access->value = (struct parameter){};
}

/* Not by sprintf(), which would be most of the cost of a field. */
static char *append_number(char *text, uint32_t number)
{
	if (number >= 10)
		text = append_number(text, number / 10);
	*text = (char)('0' + number % 10);
	return text + 1;
}

void access_format(const struct access *access, char text[ACCESS_TEXT_SIZE])
{
	for (unsigned int i = access->nr_hops; i--;) {
		*text++ = access->offsets[i] < 0 ? '-' : '+';
		if (access->user[i])
			*text++ = 'u';
		text = append_number(text, abs(access->offsets[i]));
		*text++ = '(';
	}
	text = stpcpy(text, access->source);
	for (unsigned int i = 0; i < access->nr_hops; i++)
		*text++ = ')';
	stpcpy(stpcpy(text, *access->type ? ":" : ""), access->type);
}
