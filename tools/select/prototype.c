// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "btf_index.h"
#include "lib/names.h"
#include "lib/util.h"
#include "prototype.h"
#include "stream/sentinels.h"
#include "stream/statuses.h"

#define REGISTER_SIZE	8
#define NESTING_MOST	16

static const struct btf_type *type_at(const struct btf *btf, uint32_t id)
{
	return btf__type_by_id(btf, id) ?: btf__type_by_id(btf, 0);
}

const char *btf_name(const struct btf *btf, uint32_t offset)
{
	return btf__name_by_offset(btf, offset) ?: "";
}

const struct btf_type *btf_underlying(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = type_at(btf, id);

	for (int i = 0; i < NESTING_MOST && (btf_is_mod(type) || btf_is_typedef(type)); i++)
		type = type_at(btf, type->type);
	return type;
}

static const char *keyword_of(const struct btf_type *type)
{
	if (btf_is_union(type) || (btf_is_fwd(type) && btf_kflag(type)))
		return "union ";
	if (btf_is_struct(type) || btf_is_fwd(type))
		return "struct ";
	return btf_is_any_enum(type) ? "enum " : "";
}

/*
 * Prototypes outlive their BTF, and most of their words are the same. So each is kept once,
 * for as long as the process lives.
 */
static struct names words;

const char *prototype_word(const char *text)
{
	return names_intern(&words, text);
}

/* Not by printf(), which is several times slower. */
static const char *spell(bool constant, const char *keyword, const char *name, int stars)
{
	char *text = xcalloc(1, sizeof("const  ") + strlen(keyword) + strlen(name) + stars);
	char *end = stpcpy(stpcpy(stpcpy(text, constant ? "const " : ""), keyword), name);
	const char *word;

	if (stars) {
		*end++ = ' ';
		memset(end, '*', stars);
	}
	word = prototype_word(text);
	free(text);
	return word;
}

/* Only the innermost const is shown, and a function or an array only as such. */
const char *btf_declare(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = type_at(btf, id);
	bool constant = false;
	const char *name;
	int stars = 0;

	for (int i = 0; i < NESTING_MOST && (btf_is_mod(type) || btf_is_ptr(type)); i++) {
		stars += btf_is_ptr(type);
		constant = btf_is_const(type) || (constant && !btf_is_ptr(type));
		type = type_at(btf, type->type);
	}
	name = btf_name(btf, type->name_off);
	if (btf_is_void(type))
		name = "void";
	else if (btf_is_func_proto(type))
		name = "function";
	else if (!*name)
		name = btf_is_array(type) ? "array" : "{...}";
	return spell(constant, keyword_of(type), name, stars);
}

static enum ks_type integer(size_t size, bool is_signed)
{
	switch (size) {
	case 1:
		return is_signed ? KS_TYPE_S8 : KS_TYPE_U8;
	case 2:
		return is_signed ? KS_TYPE_S16 : KS_TYPE_U16;
	case 4:
		return is_signed ? KS_TYPE_S32 : KS_TYPE_U32;
	default:
		return is_signed ? KS_TYPE_S64 : KS_TYPE_U64;
	}
}

static void describe_enum(struct parameter *parameter, const struct btf *btf,
			  const struct btf_type *type)
{
	/* Functions return -EINVAL as an enum that has no negative member. */
	bool is_signed = btf_kflag(type) || type->size >= sizeof(int);

	parameter->nr_enumerators = btf_vlen(type);
	parameter->enumerators = xcalloc(btf_vlen(type), sizeof(*parameter->enumerators));
	for (size_t i = 0; i < parameter->nr_enumerators; i++) {
		bool wide = btf_is_enum64(type);
		uint64_t value = wide ? btf_enum64_value(&btf_enum64(type)[i]) :
					(uint64_t)btf_enum(type)[i].val;
		uint32_t name = wide ? btf_enum64(type)[i].name_off : btf_enum(type)[i].name_off;

		if (!btf_kflag(type) && (int64_t)value < 0)
			is_signed = false;
		parameter->enumerators[i] = (struct enumerator){ prototype_word(btf_name(btf, name)), value };
	}
	parameter->type = integer(type->size, is_signed);
	for (size_t i = 0; i < parameter->nr_enumerators; i++)
		parameter->enumerators[i].value =
			ks_value_of(parameter->type, parameter->enumerators[i].value).bits;
}

static bool is_char(const struct btf *btf, uint32_t id)
{
	return !strcmp(btf_name(btf, btf_underlying(btf, id)->name_off), "char");
}

/* kuid_t, pte_t and their like only wrap a number. */
static const struct btf_type *unwrapped(const struct btf *btf, const struct btf_type *type)
{
	for (int i = 0; i < NESTING_MOST && btf_is_composite(type) && btf_vlen(type) == 1; i++) {
		const struct btf_type *member = btf_underlying(btf, btf_members(type)->type);

		if (btf_is_array(member) || btf_member_bitfield_size(type, 0))
			break;
		type = member;
	}
	return type;
}

/* Returns false for what does not fill one register, and so moves the arguments after it. */
bool parameter_describe(struct parameter *parameter, const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = unwrapped(btf, btf_underlying(btf, id));

	if (btf_is_void(type))
		parameter->type = KS_TYPE_VOID;
	else if (btf_is_ptr(type))
		parameter->type = is_char(btf, type->type) ? KS_TYPE_STR : KS_TYPE_PTR;
	else if (btf_is_any_enum(type))
		describe_enum(parameter, btf, type);
	else if (btf_is_int(type) && (btf_int_encoding(type) & BTF_INT_BOOL))
		parameter->type = KS_TYPE_BOOL;
	else
		parameter->type = integer(type->size, btf_is_int(type) &&
					  (btf_int_encoding(type) & BTF_INT_SIGNED));
	return btf_is_ptr(type) ||
	       (!btf_is_float(type) && type->size && type->size <= REGISTER_SIZE);
}

/* A pattern for parameters' names. Few names serve many functions, and fnmatch() is slow. */
struct name_test {
	const char *glob;
	struct map answers;		/* by the name's address in @words: a bool */
};

static bool name_is(const struct parameter *parameter, struct name_test *test)
{
	static bool yes = true, no;
	bool *answer = parameter->name ? map_get(&test->answers, (uintptr_t)parameter->name) : &no;

	if (!answer) {
		answer = fnmatch(test->glob, parameter->name, FNM_EXTMATCH) ? &no : &yes;
		map_put(&test->answers, (uintptr_t)parameter->name, answer);
	}
	return *answer;
}

static bool is_length(const struct parameter *parameter)
{
	static struct name_test length = { .glob = "@(*len|*count|*size|*bytes|cnt)" };

	return parameter->type >= KS_TYPE_S8 && parameter->type <= KS_TYPE_U64 && name_is(parameter, &length);
}

/* A char pointer may be a buffer, with no NUL or not yet filled. Only names tell. */
static void demote_buffers(struct prototype *prototype)
{
	static struct name_test buffer = { .glob = "@(*buf*|data|page|dst|dest|to|out*|optval|*addr|end)" };

	for (unsigned int i = 0; i < prototype->nr_args; i++) {
		struct parameter *arg = &prototype->args[i];

		if (!ks_type_is_string(arg->type))
			continue;
		if (name_is(arg, &buffer) || (i + 1 < prototype->nr_args && is_length(&arg[1])))
			arg->type = KS_TYPE_PTR;
	}
}

/* Whether a packed struct has a member that is not at a multiple of its size. */
static bool is_misaligned(const struct btf *btf, uint32_t id, uint32_t offset, int depth)
{
	const struct btf_type *type = btf_underlying(btf, id);
	int64_t size;

	if (depth == NESTING_MOST)
		return false;
	if (btf_is_array(type))
		return is_misaligned(btf, btf_array(type)->type, offset, depth + 1);
	if (!btf_is_composite(type)) {
		size = btf__resolve_size(btf, id);
		return size > 0 && offset % size;
	}
	for (unsigned int i = 0; i < btf_vlen(type); i++)
		if (!btf_member_bitfield_size(type, i) &&
		    is_misaligned(btf, btf_members(type)[i].type,
				  offset + btf_member_bit_offset(type, i) / 8, depth + 1))
			return true;
	return false;
}

/* Whether a value is passed and returned in memory, and not in one or two registers. */
static bool is_in_memory(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_underlying(btf, id);

	return btf_is_composite(type) &&
	       (type->size > 2 * REGISTER_SIZE || (IS_X86 && is_misaligned(btf, id, 0, 0)));
}

/* Returns false for a value that is not all in one register, with nothing else beside it. */
static bool describe_passed(struct parameter *parameter, const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf_underlying(btf, id), *inner = unwrapped(btf, type);

	if (is_in_memory(btf, id) || !parameter_describe(parameter, btf, id))
		return false;
	/* A word in a struct, as in struct fd or pte_t, is a pattern of bits and not a quantity. */
	parameter->aggregate = btf_is_composite(inner) ||
			       (inner != type && btf_is_int(inner) && inner->size == REGISTER_SIZE);
	if (!parameter->aggregate)
		return true;
	parameter->type = type->size == REGISTER_SIZE ? KS_TYPE_PLAIN64 : integer(type->size, false);
	return !(type->size & (type->size - 1));
}

/* What a type is as an argument or a result. */
struct passing {
	struct parameter parameter;
	bool in_register;
};

/* Fills in all but the name, and returns as describe_passed(). Few types serve many functions. */
static bool describe_known(struct parameter *parameter, const struct btf *btf, struct map *known,
			   uint32_t id)
{
	struct passing *passing = map_get(known, id);

	if (!passing) {
		passing = xcalloc(1, sizeof(*passing));
		passing->parameter.declared = btf_declare(btf, id);
		passing->in_register = describe_passed(&passing->parameter, btf, id);
		map_put(known, id, passing);
	}
	parameter_copy(parameter, &passing->parameter);
	return passing->in_register;
}

static void passing_free(void *passing)
{
	parameter_free(&((struct passing *)passing)->parameter);
	free(passing);
}

void known_types_free(struct map *known)
{
	map_free(known, passing_free);
}

static void describe_result(struct prototype *prototype, const struct btf *btf, struct map *known,
			    uint32_t id)
{
	struct parameter *ret = &prototype->ret;
	bool in_register = describe_known(ret, btf, known, id);

	if (btf_is_void(btf_underlying(btf, id))) {
		ret->type = KS_TYPE_VOID;
	} else if (!in_register) {
		ret->type = KS_TYPE_VOID;
		ret->aggregate = false;
		prototype->ret_unknown = "its type does not come back as one register";
	} else if (ret->type == KS_TYPE_STR) {
		ret->type = KS_TYPE_PTR;
	}
}

struct prototype *prototype_from_btf(const struct btf *btf, struct map *known, uint32_t id)
{
	const struct btf_type *function = type_at(btf, type_at(btf, id)->type);
	struct prototype *prototype;

	if (!btf_is_func_proto(function))
		return NULL;
	prototype = xcalloc(1, sizeof(*prototype));
	describe_result(prototype, btf, known, function->type);
	/* arm64 has a register of its own for the place of such a result. */
	if (IS_X86 && btf_vlen(function) && is_in_memory(btf, function->type))
		prototype->args[prototype->nr_args++] =
			(struct parameter){ .declared = "void", .type = KS_TYPE_VOID };

	for (unsigned int i = 0; i < btf_vlen(function); i++) {
		const struct btf_param *param = &btf_params(function)[i];
		struct parameter *arg = &prototype->args[prototype->nr_args];

		prototype->more_args = prototype->nr_args == KS_MAX_ARGS || !param->type ||
				       !describe_known(arg, btf, known, param->type);
		if (prototype->more_args)
			break;
		if (param->name_off)
			arg->name = prototype_word(btf_name(btf, param->name_off));
		prototype->nr_args++;
	}
	demote_buffers(prototype);
	mark_statuses(prototype);
	mark_sentinels(prototype, btf_name(btf, type_at(btf, id)->name_off));
	return prototype;
}

/* tracefs has the type as the source spells it, which for integers is not as BTF does. */
static void describe_declared(struct parameter *parameter, const struct btf_index *index)
{
	const char *text = parameter->declared;
	const char *star = strchr(text, '*');
	const struct btf_entry *entry;

	text += strncmp(text, "const ", 6) ? 0 : 6;
	if (star) {
		bool string = !strncmp(text, "char ", 5) && !strchr(star + 1, '*');

		parameter->type = string ? KS_TYPE_USTR : KS_TYPE_PTR;
		return;
	}
	if (!fnmatch("?(unsigned)?( )?(int|long)", text, FNM_EXTMATCH)) {
		parameter->type = integer(strstr(text, "long") ? 8 : 4, *text != 'u');
		return;
	}
	if (!strncmp(text, "enum ", 5))
		entry = btf_index_find(index, text + 5, BTF_KIND_ENUM);
	else
		entry = btf_index_find(index, text, BTF_KIND_TYPEDEF);
	if (entry)
		parameter_describe(parameter, index->btf, entry->id);
}

/* "\tfield:const char * filename;\toffset:24;..." */
static void add_field(struct prototype *prototype, char *line, const struct btf_index *index)
{
	char *declared = strstr(line, "field:"), *name;
	struct parameter *parameter;

	if (!declared || prototype->nr_args == KS_MAX_ARGS)
		return;
	declared += strlen("field:");
	declared[strcspn(declared, ";")] = '\0';
	name = strrchr(declared, ' ');
	if (!name || !strncmp(name, " common_", 8) || !strcmp(name, " __syscall_nr") ||
	    !strncmp(declared, "__data_loc", 10))
		return;
	parameter = &prototype->args[prototype->nr_args++];
	parameter->name = prototype_word(name + 1);
	parameter->declared = names_intern_part(&words, declared, name - declared);
	describe_declared(parameter, index);
}

struct prototype *prototype_from_format(FILE *format, const struct btf_index *index)
{
	struct prototype *prototype = xcalloc(1, sizeof(*prototype));
	size_t capacity = 0;
	char *line = NULL;

	prototype->syscall = true;
	prototype->ret = (struct parameter){ .declared = "long", .type = KS_TYPE_S64 };
	while (getline(&line, &capacity, format) > 0)
		add_field(prototype, line, index);
	free(line);
	demote_buffers(prototype);
	return prototype;
}

bool prototype_narrow(struct prototype *prototype)
{
	for (struct parameter *at = prototype->args; at < prototype->args + prototype->nr_args; at++) {
		bool is_pointer = strchr(at->declared, '*');

		if (!is_pointer && (strstr(at->declared, "64") || strstr(at->declared, "loff_t")))
			return false;
		if (at->type == KS_TYPE_S64)
			at->type = KS_TYPE_S32;
		else if (at->type == KS_TYPE_U64 || at->type == KS_TYPE_PLAIN64)
			at->type = KS_TYPE_U32;
		if (at->type == KS_TYPE_PTR && !strstr(at->declared, "sockaddr"))
			at->declared = "void *";
	}
	return true;
}

static char *append_declaration(char *end, const struct parameter *parameter, const char *name)
{
	end = stpcpy(end, parameter->declared);
	if (*name && end[-1] != '*')
		*end++ = ' ';
	return stpcpy(end, name);
}

/* Not through a stream, which would be much of the cost of listing the whole kernel. */
char *prototype_declare(const struct prototype *prototype, const char *function)
{
	size_t size = strlen(prototype->ret.declared) + strlen(function) + sizeof(" (, ...)");
	const struct parameter *args = prototype->args + prototype_hidden_args(prototype);
	unsigned int nr_args = prototype->nr_args - prototype_hidden_args(prototype);
	char *text, *end;

	for (unsigned int i = 0; i < nr_args; i++)
		size += strlen(args[i].declared) + strlen(args[i].name ?: "") + strlen(",  ");
	text = xcalloc(1, size);
	end = stpcpy(append_declaration(text, &prototype->ret, function), "(");
	for (unsigned int i = 0; i < nr_args; i++)
		end = append_declaration(stpcpy(end, i ? ", " : ""), &args[i], args[i].name ?: "");
	if (prototype->more_args)
		end = stpcpy(end, nr_args ? ", ..." : "...");
	else if (!nr_args)
		end = stpcpy(end, "void");
	stpcpy(end, ")");
	return text;
}
