// SPDX-License-Identifier: GPL-2.0
/* Names a term after what it was computed from. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "locals.h"
#include "mask.h"
#include "quantity.h"

/* Terms come from code, which a recording may have made up. */
#define MAX_DEPTH	24
/* More than this is the compiler's arithmetic rather than the source's. */
#define MAX_OPERATORS	3

const char *phrase(struct scope *scope, const char *format, ...)
{
	struct strings *texts = &scope->texts;
	va_list args;

	texts->items = xgrow(texts->items, texts->count, sizeof(*texts->items));
	va_start(args, format);
	texts->items[texts->count] = xvasprintf(format, args);
	va_end(args);
	return texts->items[texts->count++];
}

void scope_free(struct scope *scope)
{
	map_free(&scope->descriptions, free);
	strings_free(&scope->texts);
}

const char *operand_name(struct scope *scope, const struct description *what, enum binding binding)
{
	if (!what->name)
		return NULL;
	/* Nobody should have to remember whether & binds more tightly than +. */
	if (what->binding > binding || what->binding == BINDS_INFIX)
		return phrase(scope, "(%s)", what->name);
	return what->name;
}

static struct description truncate_to(struct description what, unsigned int size)
{
	what.type = (struct c_type){ .size = size, .notation = what.type.notation };
	what.truncated = true;
	return what;
}

/* A narrower load than the member is how compilers read some of its bytes. */
static struct description describe_load(struct scope *scope, const struct term *load)
{
	struct location location = locate_load(scope, load, low_bytes(UINT64_MAX, load->size), true);
	struct description what = location.what;

	if (!location.width || (!location.shift && location.width == 8U * load->size))
		return what;
	if (what.name && location.shift) {
		what.name = phrase(scope, "%s >> %d", operand_name(scope, &what, BINDS_INFIX),
				   location.shift);
		what.binding = BINDS_INFIX;
		what.type.notation = NOTATION_PLAIN;
	}
	return truncate_to(what, load->size);
}

/* "(load >> 3) & 7" may be a bit-field, and the low half of a load one of two members. */
static struct description describe_extracted(struct scope *scope, const struct term *term)
{
	struct masked masked = { .term = term, .mask = UINT64_MAX };
	struct location location;

	masked_reduce(&masked);
	if (masked.term->kind != TERM_LOAD || masked.altered)
		return (struct description){};
	location = locate_load(scope, masked.term, masked.mask, true);
	if (location.width != (unsigned int)__builtin_popcountll(masked.mask) ||
	    location.shift != -masked.shift || masked.shift != __builtin_ctzll(masked.mask))
		return (struct description){};
	/* Without its sign, it is another number. */
	if (location.what.type.kind == C_SIGNED && location.width != 8U * term->size)
		return (struct description){};
	return location.what;
}

static struct description describe_low(struct scope *scope, const struct term *term)
{
	struct description whole = describe(scope, term->left);
	const struct term *all = term->left;

	if (whole.type.size > term->size)
		return truncate_to(whole, term->size);
	/* Of a type that is not known, the bytes above may count, unless they only extend it. */
	if (!whole.type.size && term_is_known(all, WORD) && all->bits != term->bits &&
	    all->bits != (uint64_t)extend_sign(term->bits, term->size))
		return truncate_to(whole, term->size);
	return whole;
}

static struct description describe_extended(struct scope *scope, const struct term *term)
{
	struct description what = describe(scope, term->left);

	if (what.truncated || (what.type.kind != C_SIGNED && what.type.kind != C_UNKNOWN))
		what = cast_to(scope, what, term->number, true);
	what.type.kind = C_SIGNED;
	what.type.size = term->size;
	return what;
}

static struct description describe_operand(struct scope *scope, const struct term *operation,
					   const struct term *term)
{
	struct description what = describe(scope, term);
	bool is_mask = operation->kind >= TERM_AND && operation->kind <= TERM_XOR;

	/* C allows no count of a shift that needs more than a byte. */
	if (what.truncated && operation->kind >= TERM_SHIFT_LEFT && term == operation->right)
		return what;
	if (what.truncated)
		return cast_to(scope, what, term->size, false);
	if (!term_is_constant(term) || what.name)
		return what;
	if (is_mask)
		what.name = mask_text(scope, &(struct c_type){}, term->bits);
	else
		what.name = phrase(scope, "%" PRId64, extend_sign(term->bits, operation->size));
	return what;
}

/* As C converts the operands of arithmetic. */
static struct c_type common_type(const struct term *term, const struct description *left,
				 const struct description *right)
{
	struct c_type type = { .size = term->size };
	enum c_kind kind = left->type.kind;

	if (term_is_constant(term->left))
		kind = right->type.kind;
	else if (!term_is_constant(term->right) && term->kind < TERM_SHIFT_LEFT && right->type.kind != kind)
		kind = C_UNKNOWN;
	if (kind == C_SIGNED || (kind == C_UNSIGNED && left->type.size >= term->size))
		type.kind = kind;
	if (term->kind == TERM_AND || term->kind == TERM_OR)
		type.notation = left->type.notation == NOTATION_MODE ? NOTATION_MODE : NOTATION_PLAIN;
	return type;
}

static struct description describe_arithmetic(struct scope *scope, const struct term *term)
{
	static const char *const operators[] = {
		[TERM_ADD] = "+", [TERM_SUBTRACT] = "-", [TERM_MULTIPLY] = "*", [TERM_AND] = "&",
		[TERM_OR] = "|", [TERM_XOR] = "^", [TERM_SHIFT_LEFT] = "<<",
		[TERM_SHIFT_RIGHT] = ">>", [TERM_SHIFT_SIGNED] = ">>",
	};
	struct description left = describe_operand(scope, term, term->left);
	struct description right = describe_operand(scope, term, term->right);
	struct description what = {
		.type = common_type(term, &left, &right), .binding = BINDS_INFIX,
		.operators = min_u64(left.operators + right.operators + 1, MAX_OPERATORS + 1),
		.has_call = left.has_call || right.has_call,
		.indirect = left.indirect || right.indirect,
	};
	int64_t constant = term_is_constant(term->right) ? extend_sign(term->right->bits, term->size) : 0;
	const char *a, *b;

	/* C would count in elements where the code counts in bytes. */
	if (!left.name || !right.name || what.operators > MAX_OPERATORS ||
	    (term->kind <= TERM_SUBTRACT && (left.type.kind == C_POINTER || right.type.kind == C_POINTER)))
		return (struct description){ .type = what.type };
	if (term->kind == TERM_SHIFT_RIGHT && left.type.kind == C_SIGNED) {
		left = cast_to(scope, left, term->size, false);
		what.type.kind = C_UNSIGNED;
	} else if (term->kind == TERM_SHIFT_SIGNED && left.type.kind == C_UNSIGNED) {
		left = cast_to(scope, left, term->size, true);
		what.type.kind = C_SIGNED;
	}
	a = operand_name(scope, &left, BINDS_INFIX);
	b = operand_name(scope, &right, BINDS_INFIX);

	if (term->kind == TERM_XOR && constant == -1) {
		what.name = phrase(scope, "~%s", a);
		what.binding = BINDS_PREFIX;
	} else if (term->kind == TERM_SUBTRACT && term_is_constant(term->left) && !term->left->bits) {
		what.name = phrase(scope, "-%s", b);
		what.binding = BINDS_PREFIX;
	} else if (term->kind == TERM_ADD && constant < 0) {
		what.name = phrase(scope, "%s - %" PRIu64, a, -(uint64_t)constant);
	} else {
		what.name = phrase(scope, "%s %s %s", a, operators[term->kind], b);
	}
	return what;
}

/* A struct fd is one word: a pointer to a file, with two flags in its low bits. */
static bool is_file_of_descriptor(struct scope *scope, const struct term *term)
{
	const struct parameter *declared;

	if (term->kind != TERM_AND || !term_is_constant(term->right) || term->right->bits != ~3ULL)
		return false;
	declared = describe(scope, term->left).type.parameter;
	return scope->dictionary && declared && declared->aggregate &&
	       !strcmp(declared->declared ?: "", "struct fd");
}

static struct description describe_file(struct scope *scope, const struct term *descriptor)
{
	struct description what = describe(scope, descriptor);

	if (what.name)
		what.name = phrase(scope, "fd_file(%s)", what.name);
	what.type = (struct c_type){ .kind = C_POINTER, .size = WORD,
				     .target = dictionary_struct(scope->dictionary, "file") };
	return what;
}

static struct description describe_by_origin(struct scope *scope, const struct term *term)
{
	struct description what = {};

	switch (term->kind) {
	case TERM_CONSTANT:
	case TERM_STACK:
	case TERM_PER_CPU:
		return describe_address(scope, term);
	case TERM_ARGUMENT:
		return describe_argument(scope, term);
	case TERM_RESULT:
		return describe_result(scope, term);
	case TERM_LOAD:
		return describe_load(scope, term);
	case TERM_SIGN_EXTEND:
		return describe_extended(scope, term);
	case TERM_COMPARE:
		return (struct description){ .type = { .kind = C_BOOL, .size = 1 } };
	case TERM_LOW:
		what = describe_extracted(scope, term);
		return what.type.size ? what : describe_low(scope, term);
	case TERM_ADD:
		if (term->size == WORD)
			what = describe_address(scope, term);
		return what.type.size ? what : describe_arithmetic(scope, term);
	case TERM_AND:
	case TERM_SHIFT_RIGHT:
		if (is_file_of_descriptor(scope, term))
			return describe_file(scope, term->left);
		what = describe_extracted(scope, term);
		return what.type.size ? what : describe_arithmetic(scope, term);
	case TERM_SUBTRACT:
	case TERM_MULTIPLY:
	case TERM_OR:
	case TERM_XOR:
	case TERM_SHIFT_LEFT:
	case TERM_SHIFT_SIGNED:
		return describe_arithmetic(scope, term);
	default:
		return what;
	}
}

/* Whether the test is of nothing but @term, against a constant. */
static bool is_tested_alone(const struct scope *scope, const struct term *term)
{
	const struct term *condition = scope->test->condition, *tested = term_core(condition->left);

	if (tested->right && term_is_constant(tested->right))
		tested = term_core(tested->left);
	return term_is_constant(condition->right) && tested == term_core(term);
}

/*
 * "foo() = -22" says more than "err (-22) != 0", and "file->f_flags" than "flags". But "size" is
 * plainer than the call or the arithmetic that gave it, and a local's type may lead on to members.
 */
static bool prefers_local(const struct scope *scope, const struct term *term,
			  const struct description *what, const struct description *local)
{
	if (!what->name || what->operators || what->indirect)
		return true;
	if (what->has_call)
		return term_core(term)->kind == TERM_RESULT && !is_tested_alone(scope, term);
	return local->type.kind == C_POINTER && c_type_pointee(&local->type).id &&
	       !c_type_pointee(&what->type).id;
}

struct description describe(struct scope *scope, const struct term *term)
{
	struct description *known = map_get(&scope->descriptions, (uintptr_t)term);
	struct description what, local;

	if (known)
		return *known;
	if (scope->depth == MAX_DEPTH)
		return (struct description){};
	/* A callee's arguments can lead back to the term, which then has no name. */
	known = xcalloc(1, sizeof(*known));
	map_put(&scope->descriptions, (uintptr_t)term, known);

	scope->depth++;
	what = describe_by_origin(scope, term);
	scope->depth--;
	if (what.name && strlen(what.name) > MAX_NAME)
		what.name = NULL;
	if (!term_is_constant(term) && local_holding(scope, term, &local) &&
	    prefers_local(scope, term, &what, &local))
		what = local;
	*known = what;
	return what;
}

const char *describe_whereabouts(struct scope *scope, const struct term *term)
{
	const char *origin;

	term = term_core(term);
	if (term->kind != TERM_LOAD)
		return NULL;
	origin = locate_load(scope, term, low_bytes(UINT64_MAX, term->size), false).in_union;
	if (origin)
		return phrase(scope, "the union that has %s", origin);
	origin = load_origin(scope, term);
	return origin ? phrase(scope, "the value at %s", origin) : NULL;
}

const char *describe_vaguely(struct scope *scope, const struct term *term)
{
	term = term_core(term);
	switch (term->kind) {
	case TERM_ARGUMENT:
		return "an argument";
	case TERM_RESULT:
		return "the result of a call";
	case TERM_LOAD:
		return describe_whereabouts(scope, term) ?:
		       term->left->kind == TERM_STACK ? "a local variable" : "a value in memory";
	case TERM_UNKNOWN:
		return "a value";
	default:
		return "a computed value";
	}
}
