// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "quantity.h"

/* From here on a number is an address or a limit, and has a pattern in hex only. */
#define LARGE_NUMBER (1ULL << 40)

static void allow_errnos(struct quantity *quantity, const struct node *node)
{
	quantity->may_be_errno = !node->no_errno;
	quantity->may_be_eperm = node_value(node).outcome == EPERM;
}

struct quantity quantity_of(struct scope *scope, const struct term *term, unsigned int size)
{
	const struct term *origin = term_core(term);
	struct quantity quantity = {
		.term = term, .what = describe(scope, term), .size = size,
		.known = term_is_known(term, size), .is_result = origin->kind == TERM_RESULT,
	};
	struct description *what = &quantity.what;

	if (quantity.known)
		quantity.bits = low_bytes(term->bits, size);
	if (term_is_constant(term))
		quantity.term = NULL;
	/* The code has extended a signed number with zeroes. */
	if (what->type.kind == C_SIGNED && term->size < size && what->type.size == term->size &&
	    (!quantity.known || extend_sign(term->bits, term->size) < 0))
		*what = cast_to(scope, *what, term->size, false);
	if (what->truncated && term->size < size)
		*what = cast_to(scope, *what, term->size, false);

	if (quantity.is_result && origin->call->node)
		allow_errnos(&quantity, origin->call->node);
	else if (quantity.is_result)
		quantity.may_be_errno = origin->gives_errnos || what->type.kind == C_POINTER;
	else if (scope->test->kind == TEST_LOAD || scope->test->kind == TEST_CALL)
		allow_errnos(&quantity, scope->decision->call);
	else
		quantity.may_be_errno = what->type.kind == C_POINTER;
	return quantity;
}

struct quantity constant_beside(const struct quantity *other, uint64_t bits)
{
	return (struct quantity){
		.what.type = other->what.type, .size = other->size, .known = true,
		.bits = low_bytes(bits, other->size), .may_be_errno = other->may_be_errno,
		.may_be_eperm = other->may_be_eperm,
	};
}

static bool is_small_negative(const struct quantity *quantity)
{
	int64_t value = extend_sign(quantity->bits, quantity->size);

	return quantity->known && quantity->size >= sizeof(int) && value < 0 && value >= -KS_MAX_ERRNO;
}

static bool is_address(const struct quantity *quantity)
{
	return quantity->known && is_kernel_address(quantity->bits);
}

enum ks_form natural_form(const struct quantity *a, const struct quantity *b)
{
	enum c_kind kind = a->what.type.kind ?: b->what.type.kind;
	bool negative = is_small_negative(a) || is_small_negative(b);

	if (kind == C_SIGNED || (negative && (kind == C_UNKNOWN || (a->may_be_errno && a->size == WORD))))
		return KS_FORM_SIGNED;
	if (kind == C_BOOL && a->bits <= 1 && b->bits <= 1)
		return KS_FORM_BOOL;
	if (kind == C_POINTER || (kind == C_UNKNOWN && (is_address(a) || is_address(b))))
		return KS_FORM_POINTER;
	return KS_FORM_UNSIGNED;
}

static uint64_t extended(const struct quantity *quantity, enum ks_form form)
{
	return form == KS_FORM_SIGNED ? (uint64_t)extend_sign(quantity->bits, quantity->size) : quantity->bits;
}

struct description cast_to(struct scope *scope, struct description what, unsigned int size,
			   bool is_signed)
{
	if (what.name)
		what.name = phrase(scope, "(%s)%s", integer_name(size, is_signed),
				   operand_name(scope, &what, BINDS_PREFIX));
	what.type = (struct c_type){ .kind = is_signed ? C_SIGNED : C_UNSIGNED, .size = size,
				     .notation = what.type.notation };
	what.binding = BINDS_PREFIX;
	what.truncated = false;
	return what;
}

/* Whether the bytes that were cut off are known to make no difference. */
static bool is_whole_after_all(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	const struct term *all = quantity->term->left;
	struct description whole;

	if (quantity->term->kind != TERM_LOW)
		return false;
	whole = describe(scope, all);
	if (!whole.type.size || whole.truncated || !term_is_known(all, whole.type.size))
		return false;
	if (whole.type.kind == C_SIGNED)
		return (uint64_t)extend_sign(all->bits, whole.type.size) == extended(quantity, form);
	return low_bytes(all->bits, whole.type.size) == extended(quantity, form) &&
	       (int64_t)extended(quantity, form) >= 0;
}

static bool needs_cast(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	enum c_kind kind = quantity->what.type.kind;

	if (quantity->what.truncated)
		return !is_whole_after_all(scope, quantity, form);
	if (quantity->known && extend_sign(quantity->bits, quantity->size) >= 0)
		return false;
	if (form != KS_FORM_SIGNED)
		return kind == C_SIGNED;
	/* An unsigned long carries errnos as a pointer does. */
	return kind == C_UNSIGNED && quantity->what.type.size >= quantity->size &&
	       !(quantity->may_be_errno && quantity->size == WORD);
}

static struct description as_read(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	if (quantity->term && needs_cast(scope, quantity, form))
		return cast_to(scope, quantity->what, quantity->size, form == KS_FORM_SIGNED);
	return quantity->what;
}

const char *quantity_name(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	return as_read(scope, quantity, form).name;
}

const char *mask_text(struct scope *scope, const struct c_type *type, uint64_t bits)
{
	if (type->notation == NOTATION_MODE)
		return phrase(scope, "%#" PRIo64, bits);
	return phrase(scope, "%#" PRIx64, bits);
}

static const char *constant_name(struct scope *scope, const struct c_type *type, uint64_t bits)
{
	char *constant = c_type_constant(type, bits);
	const char *name = constant && strlen(constant) <= MAX_NAME ? phrase(scope, "%s", constant) : NULL;

	free(constant);
	return name;
}

const char *quantity_value(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	const struct c_type *type = &quantity->what.type;
	uint64_t bits = extended(quantity, form);
	char buffer[OUTCOME_NAME_SIZE];
	int64_t number = (int64_t)bits;
	const char *name = NULL;

	if (form == KS_FORM_BOOL)
		return bits ? "true" : "false";
	if (!bits && (form == KS_FORM_POINTER || type->kind == C_POINTER))
		return "NULL";
	if (form == KS_FORM_POINTER)
		return symbol_pointer(scope, bits) ?: mask_text(scope, type, bits);
	if (type->notation != NOTATION_MASK)
		name = constant_name(scope, type, bits);
	if (name)
		return name;
	if (form == KS_FORM_SIGNED && number < 0) {
		if (ks_is_errno(number) && quantity->may_be_errno && (number != -EPERM || quantity->may_be_eperm))
			return phrase(scope, "%" PRId64 " %s", number, outcome_name((int32_t)-number, buffer));
		return phrase(scope, "%" PRId64, number);
	}
	if (type->notation == NOTATION_MASK || type->notation == NOTATION_MODE || bits >= LARGE_NUMBER)
		return mask_text(scope, type, bits);
	return phrase(scope, "%" PRIu64, bits);
}

const char *quantity_subject(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	struct description what = as_read(scope, quantity, form);

	if (what.name)
		return operand_name(scope, &what, BINDS_INFIX);
	if (quantity->term)
		return describe_vaguely(scope, quantity->term);
	return quantity_value(scope, quantity, form);
}

const char *quantity_full_text(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	const char *subject = quantity_subject(scope, quantity, form);

	if (!quantity->known || !quantity->term || *subject == '&')
		return subject;
	return phrase(scope, "%s (%s)", subject, quantity_value(scope, quantity, form));
}

const char *quantity_text(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	if (quantity->known && quantity->term && !quantity->what.name &&
	    !describe_whereabouts(scope, quantity->term))
		return quantity_value(scope, quantity, form);
	return quantity_full_text(scope, quantity, form);
}

static struct side side_of(struct scope *scope, const struct quantity *quantity, enum ks_form form)
{
	const char *name = quantity_name(scope, quantity, form);
	struct side side = {};

	if (quantity->known)
		side = (struct side){ .bits = extended(quantity, form), .form = form };
	if (!name && !quantity->term && quantity->what.type.notation != NOTATION_MASK)
		name = constant_name(scope, &quantity->what.type, side.bits);
	side.name = name ? xstrdup(name) : NULL;
	return side;
}

void statement_set(struct scope *scope, struct statement *statement, const struct quantity *left,
		   const char *op, const struct quantity *right, enum ks_form form)
{
	snprintf(statement->op, sizeof(statement->op), "%s", op);
	statement->left = side_of(scope, left, form);
	statement->right = side_of(scope, right, form);
}

const char *value_text(struct scope *scope, const struct c_type *type, uint64_t bits)
{
	struct quantity value = { .what.type = *type, .size = type->size, .known = true,
				  .bits = low_bytes(bits, type->size) };

	return quantity_value(scope, &value, natural_form(&value, &value));
}
