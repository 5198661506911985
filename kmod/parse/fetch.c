// SPDX-License-Identifier: GPL-2.0
/* Parses fetches. Whatever it accepts, a handler can follow without further checks. */

#include <linux/kernel.h>
#include <linux/string.h>

#include "fetch.h"
#include "syntax.h"
#include "text.h"

#define FETCH_LEN	160
/* Besides letters, digits and underscores. */
#define NAME_CHARS	"$.->[]"

static bool take(char **text, const char *prefix)
{
	size_t len = strlen(prefix);

	if (strncmp(*text, prefix, len) != 0)
		return false;
	*text += len;
	return true;
}

/* Takes a number up to @max and the character @end, which is '\0' for the end of the text. */
static bool take_number(char **text, char end, u64 max, u64 *number)
{
	char *stop = strchr(*text, end);

	if (!stop)
		return false;
	*stop = '\0';
	if (kstrtou64(*text, 0, number) || *number > max)
		return false;
	*text = end ? stop + 1 : stop;
	return true;
}

static int parse_constant(struct ks_fetch *fetch, char *text, struct ks_error *err)
{
	bool negative = take(&text, "-");

	if (!take_number(&text, '\0', negative ? 1ULL << 63 : ~0ULL, &fetch->operand))
		return ks_fail(err, -EINVAL, "expected a number, $argN, $retval, $pid or $comm");
	if (negative)
		fetch->operand = -fetch->operand;
	fetch->type = negative ? KS_TYPE_S64 : KS_TYPE_PLAIN64;
	return 0;
}

static int parse_source(struct ks_fetch *fetch, char *text, struct ks_error *err)
{
	if (!strcmp(text, "$retval")) {
		fetch->source = KS_SOURCE_RETVAL;
		return 0;
	}
	if (!take(&text, "$arg") || !take_number(&text, '\0', KS_MAX_ARGS, &fetch->operand) ||
	    !fetch->operand)
		return ks_fail(err, -EINVAL, "expected $arg1 to $arg%d, or $retval", KS_MAX_ARGS);
	fetch->source = KS_SOURCE_ARG;
	fetch->operand--;
	return 0;
}

/* The text has the last hop first. */
static int parse_hops(struct ks_fetch *fetch, char *text, struct ks_error *err)
{
	while (*text == '+' || *text == '-') {
		bool negative = *text++ == '-', user = take(&text, "u");
		u64 offset;

		if (fetch->nr_hops == KS_MAX_HOPS)
			return ks_fail(err, -E2BIG, "at most %d pointers can be followed",
				       KS_MAX_HOPS);
		if (!take_number(&text, '(', INT_MAX, &offset) || !*text ||
		    text[strlen(text) - 1] != ')')
			return ks_fail(err, -EINVAL, "expected +OFFSET(...)");
		text[strlen(text) - 1] = '\0';

		memmove(fetch->offsets + 1, fetch->offsets, fetch->nr_hops++ * sizeof(s32));
		fetch->offsets[0] = negative ? -(s32)offset : (s32)offset;
		fetch->user_hops = fetch->user_hops << 1 | user;
	}
	return parse_source(fetch, text, err);
}

/* WIDTH@SHIFT/CONTAINER, all in bits. */
static int parse_bits(struct ks_fetch *fetch, char *text, enum ks_type type, struct ks_error *err)
{
	u64 width, shift, bits;

	if (!take_number(&text, '@', 64, &width) || !take_number(&text, '/', 63, &shift) ||
	    !take_number(&text, '\0', 64, &bits) || !width || bits % 8 || width + shift > bits)
		return ks_fail(err, -EINVAL, "expected bWIDTH@SHIFT/SIZE, within 8 to 64 bits");
	fetch->type = type;
	fetch->size = bits / 8;
	fetch->shift = shift;
	fetch->width = width;
	return 0;
}

static int parse_array(struct ks_fetch *fetch, char *text, enum ks_shape shape, struct ks_error *err)
{
	u64 size;

	if (!take_number(&text, ']', KS_STRING_MAX, &size) || !size || *text)
		return ks_fail(err, -EINVAL, "expected a length from [1] to [%d]", KS_STRING_MAX);
	fetch->shape = shape;
	fetch->type = shape == KS_SHAPE_BYTES ? KS_TYPE_BYTES : KS_TYPE_STR;
	fetch->size = size;
	return 0;
}

static const struct fetch_type {
	const char *name;
	u8 shape;
	u8 type;
	u8 size;
} fetch_types[] = {
	{ "be16", KS_SHAPE_BIG_ENDIAN, KS_TYPE_U16, 2 },
	{ "be32", KS_SHAPE_BIG_ENDIAN, KS_TYPE_U32, 4 },
	{ "be64", KS_SHAPE_BIG_ENDIAN, KS_TYPE_PLAIN64, 8 },
	{ "str", KS_SHAPE_STRING, KS_TYPE_STR, KS_STRING_MAX },
	{ "string", KS_SHAPE_STRING, KS_TYPE_STR, KS_STRING_MAX },
	{ "ustr", KS_SHAPE_STRING, KS_TYPE_USTR, KS_STRING_MAX },
	{ "ustring", KS_SHAPE_STRING, KS_TYPE_USTR, KS_STRING_MAX },
	{ "sockaddr", KS_SHAPE_SOCKADDR, KS_TYPE_SOCKADDR, KS_SOCKADDR_MAX },
};

static u8 size_of(enum ks_type type)
{
	if (type == KS_TYPE_BOOL)
		return 1;
	return type >= KS_TYPE_S8 && type <= KS_TYPE_U32 ? 1 << (type - KS_TYPE_S8) / 2 : 8;
}

static int parse_type(struct ks_fetch *fetch, char *text, struct ks_error *err)
{
	int type = ks_type_parse(text);

	for (size_t i = 0; i < ARRAY_SIZE(fetch_types); i++) {
		if (ks_is_word(text, fetch_types[i].name)) {
			fetch->shape = fetch_types[i].shape;
			fetch->type = fetch_types[i].type;
			fetch->size = fetch_types[i].size;
			return 0;
		}
	}
	if (type >= 0 && type != KS_TYPE_VOID) {
		fetch->type = type == KS_TYPE_U64 ? KS_TYPE_PLAIN64 : type;
		fetch->size = size_of(type);
		return 0;
	}

	if (take(&text, "char["))
		return parse_array(fetch, text, KS_SHAPE_CHARS, err);
	if (take(&text, "bytes["))
		return parse_array(fetch, text, KS_SHAPE_BYTES, err);
	if (strchr(text, '@') && take(&text, "b"))
		return parse_bits(fetch, text, KS_TYPE_PLAIN64, err);
	if (strchr(text, '@') && take(&text, "sb"))
		return parse_bits(fetch, text, KS_TYPE_S64, err);
	return ks_fail(err, -EINVAL,
		       "expected a type of args, be16, be32, be64, char[N], bytes[N], sockaddr or a bit field");
}

static int parse_words(struct ks_fetch *fetch, char *type, struct ks_error *err)
{
	char *text;
	int ret;

	if (!strcmp(type, "$pid")) {
		*fetch = (struct ks_fetch){ .source = KS_SOURCE_PID, .type = KS_TYPE_U32, .size = 4 };
		return 0;
	}
	if (!strcmp(type, "$comm")) {
		*fetch = (struct ks_fetch){ .source = KS_SOURCE_COMM, .shape = KS_SHAPE_CHARS,
					    .type = KS_TYPE_STR, .size = KS_COMM_LEN };
		return 0;
	}
	*fetch = (struct ks_fetch){ .size = sizeof(u64) };
	if (!strpbrk(type, "$("))
		return parse_constant(fetch, type, err);

	text = strsep(&type, ":");
	ret = parse_hops(fetch, text, err);
	if (!ret && type)
		ret = parse_type(fetch, type, err);
	if (ret)
		return ret;

	if (!ks_fetch_is_number(fetch) && !fetch->nr_hops)
		fetch->nr_hops = 1;
	if (fetch->type == KS_TYPE_USTR) {
		fetch->type = KS_TYPE_STR;
		fetch->user_hops |= 1 << (fetch->nr_hops - 1);
	}
	return 0;
}

/**
 * ks_fetch_parse() - parse one fetch, or a number
 * @fetch: the result
 * @text: what was written; it needs no NUL
 * @len: its length
 * @err: why it failed
 *
 * Context: Any.
 * Return: 0, -EINVAL or -E2BIG.
 */
int ks_fetch_parse(struct ks_fetch *fetch, const char *text, size_t len, struct ks_error *err)
{
	char copy[FETCH_LEN];
	size_t used;
	int ret;

	if (len >= sizeof(copy))
		return ks_fail(err, -E2BIG, "a fetch has at most %d bytes", FETCH_LEN - 1);
	memcpy(copy, text, len);
	copy[len] = '\0';

	ret = parse_words(fetch, copy, err);
	if (ret) {
		used = strlen(err->reason);
		scnprintf(err->reason + used, KS_REASON_LEN - used, " in '%.*s'", (int)len, text);
	}
	return ret;
}

static bool is_field_name(const char *text, size_t len)
{
	for (size_t i = 0; i < len; i++)
		if (!ks_is_word_char(text[i]) && !strchr(NAME_CHARS, text[i]))
			return false;
	return len;
}

static bool is_separator(char c)
{
	return c == ',' || c == ' ' || c == '\t';
}

/* NAME=FETCH, or a fetch that is its own name. */
static int parse_field(struct ks_field *field, const char *text, size_t len, struct ks_error *err)
{
	size_t name = ks_length_before(text, '='), start = name < len ? name + 1 : 0;

	field->name = text;
	field->name_len = start ? name : len;
	if (start && !is_field_name(text, name))
		return ks_fail(err, -EINVAL, "'%.*s' cannot be a field's name", (int)name, text);
	return ks_fetch_parse(&field->fetch, text + start, len - start, err);
}

/**
 * ks_fields_parse() - parse a list of fields, with commas or spaces between them
 * @fields: the result, which refers to @text; or NULL, to check and count them
 * @text: what was written
 * @err: why it failed
 *
 * Context: Any.
 * Return: their number, -EINVAL or -E2BIG.
 */
int ks_fields_parse(struct ks_field *fields, const char *text, struct ks_error *err)
{
	for (int nr = 0;; nr++) {
		struct ks_field field;
		size_t len = 0;
		int ret;

		while (is_separator(*text))
			text++;
		while (text[len] && !is_separator(text[len]))
			len++;
		if (!len)
			return nr;
		if (nr == KS_MAX_FIELDS)
			return ks_fail(err, -E2BIG, "fetch takes at most %d fields", KS_MAX_FIELDS);

		ret = parse_field(fields ? &fields[nr] : &field, text, len, err);
		if (ret)
			return ret;
		text += len;
	}
}
