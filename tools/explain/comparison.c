// SPDX-License-Identifier: GPL-2.0
/* Equalities, orders and ranges. Tests of bits are in bits.c. */
#include <ctype.h>
#include <string.h>

#include "comparison.h"

/* The commands of ioctl() start here. */
#define LARGE_CODE	(1ULL << 30)
#define FIRST_ERROR	((uint64_t)-KS_MAX_ERRNO)

static const char *const operators[] = {
	[REL_BELOW] = "<", [REL_BELOW_OR_EQUAL] = "<=", [REL_ABOVE] = ">", [REL_ABOVE_OR_EQUAL] = ">=",
	[REL_LESS] = "<", [REL_LESS_OR_EQUAL] = "<=", [REL_GREATER] = ">", [REL_GREATER_OR_EQUAL] = ">=",
};

static bool is_signed(enum relation relation)
{
	return relation >= REL_LESS;
}

/* Whether the left side is the greater. */
static bool points_up(enum relation relation)
{
	return *operators[relation] == '>';
}

static uint64_t sign_bit(unsigned int size)
{
	return 1ULL << (8 * size - 1);
}

struct comparison comparison_of(const struct term *compare)
{
	struct comparison comparison = { compare->relation, compare->number, compare->left,
					 compare->right, 0 };

	if (term_is_constant(compare->right) && !is_kernel_address(compare->right->bits)) {
		comparison.right = NULL;
		comparison.constant = low_bytes(compare->right->bits, comparison.size);
	}
	return comparison;
}

/* Two things that are described alike are not the same thing. */
static const char *join_sides(struct scope *scope, const char *left, const char *op, const char *right)
{
	if (strcmp(left, right) != 0 || isdigit(*left) || *left == '-')
		return phrase(scope, "%s %s %s", left, op, right);
	return phrase(scope, "%s %s another", left, op);
}

static const char *state_plainly(struct scope *scope, struct statement *statement,
				 const struct quantity *left, const char *op,
				 const struct quantity *right, enum ks_form form)
{
	statement_set(scope, statement, left, op, right, form);
	/* Of a callee's result, the value says it all. */
	if (left->is_result && left->known && !right->term && !right->bits && left->what.name)
		return phrase(scope, "%s = %s", quantity_subject(scope, left, form),
			      quantity_value(scope, left, form));
	/* Which address it was, if not NULL, says nothing. */
	if (form == KS_FORM_POINTER && !right->term && !right->bits)
		return phrase(scope, "%s %s NULL", quantity_subject(scope, left, form), op);
	if (!right->term && !right->bits)
		return phrase(scope, "%s %s %s", quantity_full_text(scope, left, form), op,
			      quantity_value(scope, right, form));
	return join_sides(scope, quantity_text(scope, left, form), op, quantity_text(scope, right, form));
}

/* Each side has the other's type, if it has none. */
static void share_type(struct quantity *left, struct quantity *right)
{
	if (!right->term)
		right->what.type = left->what.type;
	if (!left->what.type.notation && right->what.type.notation == NOTATION_MODE)
		left->what.type.notation = NOTATION_MODE;
}

const char *state_equality(struct scope *scope, struct statement *statement, struct quantity left,
			   struct quantity right, bool equal)
{
	enum ks_form form;

	share_type(&left, &right);
	if (!equal && left.what.type.kind == C_BOOL && !right.term && right.bits <= 1 &&
	    (!left.known || left.bits <= 1)) {
		equal = true;
		right.bits ^= 1;
	}
	if (equal && left.known != right.known) {
		left.bits = right.bits = left.bits | right.bits;
		left.known = right.known = true;
	}
	form = natural_form(&left, &right);
	if (form == KS_FORM_UNSIGNED && (left.bits | right.bits) >= LARGE_CODE && !left.what.type.notation)
		left.what.type.notation = right.what.type.notation = NOTATION_MASK;

	if (equal) {
		statement_set(scope, statement, &left, "==", &right, form);
		if (!right.term || right.what.name || !right.known)
			return join_sides(scope, quantity_subject(scope, &left, form), "=",
					  quantity_text(scope, &right, form));
		return phrase(scope, "%s = %s", quantity_subject(scope, &left, form),
			      quantity_value(scope, &right, form));
	}
	if (scope->test->ends_switch && !right.term) {
		statement_set(scope, statement, &left, "!=", &right, form);
		return phrase(scope, "%s matches no case", quantity_text(scope, &left, form));
	}
	return state_plainly(scope, statement, &left, "!=", &right, form);
}

/* IS_ERR() is "x >= -4095UL". */
static const char *state_error_pointer(struct scope *scope, struct statement *statement,
				       struct quantity left, bool is_error)
{
	struct quantity first;

	left.may_be_errno = left.may_be_eperm = true;
	first = constant_beside(&left, FIRST_ERROR);
	if (is_error && left.known) {
		statement_set(scope, statement, &left, ">=", &first, KS_FORM_SIGNED);
		return phrase(scope, "%s = %s", quantity_subject(scope, &left, KS_FORM_SIGNED),
			      quantity_value(scope, &left, KS_FORM_SIGNED));
	}
	statement_set(scope, statement, &left, is_error ? ">=" : "<", &first, KS_FORM_POINTER);
	return phrase(scope, "%s is %s", quantity_text(scope, &left, KS_FORM_POINTER),
		      is_error ? "an errno" : "no errno");
}

static enum ks_form form_of_order(enum relation relation, const struct quantity *left)
{
	if (is_signed(relation))
		return KS_FORM_SIGNED;
	return left->what.type.kind == C_POINTER ? KS_FORM_POINTER : KS_FORM_UNSIGNED;
}

/* The relation is as signed as @left is to be read. */
static const char *state_bound(struct scope *scope, struct statement *statement, struct quantity left,
			       enum relation relation, uint64_t bound)
{
	bool up = points_up(relation), strict = !operators[relation][1];
	/* The least value on the upper side of the bound. */
	uint64_t upper = low_bytes(bound + (up == strict), left.size);
	struct quantity right;

	if (!is_signed(relation) && left.size == WORD && upper == FIRST_ERROR &&
	    (left.may_be_errno || left.what.type.kind == C_UNKNOWN))
		return state_error_pointer(scope, statement, left, up);
	if (!is_signed(relation) && upper == 1)
		return state_equality(scope, statement, left, constant_beside(&left, 0), !up);
	/* Compilers write "x >= 0" as "x > -1", and "x <= 0" as "x < 1". */
	if (is_signed(relation) && !upper) {
		relation = up ? REL_GREATER_OR_EQUAL : REL_LESS;
		bound = 0;
	}
	right = constant_beside(&left, bound);
	right.may_be_errno = false;
	return state_plainly(scope, statement, &left, operators[relation], &right,
			     form_of_order(relation, &left));
}

/* The values from @first to @last, which wrap around if @first is the greater. */
struct interval {
	uint64_t first;
	uint64_t last;
};

/* Of the two intervals that a comparison tells apart, the one below its bound. */
static bool lower_interval(const struct comparison *comparison, struct interval *interval)
{
	enum relation relation = comparison->relation;
	bool has_bound = points_up(relation) == !operators[relation][1];

	interval->first = is_signed(relation) ? sign_bit(comparison->size) : 0;
	interval->last = low_bytes(comparison->constant - !has_bound, comparison->size);
	return low_bytes(interval->last + 1, comparison->size) != interval->first;
}

/* @range is in order for @value, read as @as_signed says. */
static const char *state_range(struct scope *scope, struct statement *statement, struct quantity value,
			       struct interval range, bool inside, bool as_signed)
{
	enum relation below = as_signed ? REL_LESS : REL_BELOW, above = as_signed ? REL_GREATER : REL_ABOVE;
	uint64_t least = as_signed ? sign_bit(value.size) : 0;
	enum ks_form form = form_of_order(below, &value);
	struct quantity first = constant_beside(&value, range.first);
	struct quantity last = constant_beside(&value, range.last);

	if (range.first == range.last)
		return state_equality(scope, statement, value, first, inside);
	if (range.first == least)
		return state_bound(scope, statement, value, inside ? negation(above) : above, range.last);
	if (range.last == low_bytes(least - 1, value.size))
		return state_bound(scope, statement, value, inside ? negation(below) : below, range.first);
	if (!inside && value.known) {
		if (relation_holds(below, value.bits, range.first, value.size))
			return state_bound(scope, statement, value, below, range.first);
		return state_bound(scope, statement, value, above, range.last);
	}
	if (inside)
		statement_set(scope, statement, &value, "<=", &last, form);
	return phrase(scope, "%s is %sin %s..%s", quantity_text(scope, &value, form), inside ? "" : "not ",
		      quantity_value(scope, &first, form), quantity_value(scope, &last, form));
}

static bool is_in_order(const struct interval *interval, unsigned int size, bool as_signed)
{
	return relation_holds(as_signed ? REL_LESS_OR_EQUAL : REL_BELOW_OR_EQUAL, interval->first,
			      interval->last, size);
}

/*
 * Returns NULL unless the comparison tests both ends of a range at once:
 *
 *	if (val < 1 || val > 127)	lea -1(%rsi),%eax; cmp $126,%eax; ja
 *	if (fd < 0 || fd > 63)		cmp $63,%edi; ja
 */
static const char *state_as_range(struct scope *scope, struct statement *statement,
				  const struct comparison *comparison)
{
	const struct term *term = comparison->left;
	bool shifted = term->kind == TERM_ADD && term->size == comparison->size &&
		       term_is_constant(term->right) && !is_signed(comparison->relation);
	bool inside = !points_up(comparison->relation), as_signed;
	unsigned int size = comparison->size;
	struct quantity value = quantity_of(scope, shifted ? term->left : term, size), whole, bound;
	enum c_kind kind = value.what.type.kind;
	struct interval range;
	const char *text;

	if (!lower_interval(comparison, &range))
		return NULL;
	if (shifted)
		range = (struct interval){ low_bytes(range.first - term->right->bits, size),
					   low_bytes(range.last - term->right->bits, size) };
	else if (kind != (is_signed(comparison->relation) ? C_UNSIGNED : C_SIGNED) ||
		 (kind == C_UNSIGNED && (value.what.type.size < size || value.may_be_errno)))
		return NULL;

	as_signed = kind == C_SIGNED;
	if (kind == C_UNKNOWN)
		as_signed = !is_in_order(&range, size, false) ||
			    (natural_form(&value, &value) == KS_FORM_SIGNED && is_in_order(&range, size, true));
	if (!is_in_order(&range, size, as_signed)) {
		/* "len + 16 > 4096" is no range of an unsigned len. */
		if (shifted)
			return NULL;
		range = (struct interval){ low_bytes(range.last + 1, size), low_bytes(range.first - 1, size) };
		inside = !inside;
	}
	text = state_range(scope, statement, value, range, inside, as_signed);
	if (!*statement->op) {
		/* Which end it failed at is not known, so the operator is the compiler's. */
		whole = quantity_of(scope, term, size);
		bound = constant_beside(&whole, comparison->constant);
		statement_set(scope, statement, &whole, operators[comparison->relation], &bound,
			      form_of_order(comparison->relation, &whole));
	}
	return text;
}

/* A char or a short is extended for a comparison that the source has of itself. */
static void undo_extension(struct comparison *comparison)
{
	const struct term *left = comparison->left;
	enum relation relation = comparison->relation;
	uint64_t constant = comparison->constant;

	if (left->kind == TERM_SIGN_EXTEND && left->size == comparison->size &&
	    extend_sign(constant, left->number) == extend_sign(constant, left->size)) {
		*comparison = (struct comparison){ relation, left->number, left->left, NULL,
						   low_bytes(constant, left->number) };
	} else if (left->size < comparison->size && constant == low_bytes(constant, left->size)) {
		comparison->size = left->size;
		if (relation == REL_LESS || relation == REL_GREATER_OR_EQUAL)
			comparison->relation += REL_BELOW - REL_LESS;
		else if (is_signed(relation))
			comparison->relation += REL_BELOW_OR_EQUAL - REL_LESS_OR_EQUAL;
	}
}

/* "a - b == 0" and "a ^ b == 0" are "a == b", and "x - 5 == 0" is "x == 5". */
static void undo_difference(struct comparison *comparison)
{
	const struct term *left = comparison->left;

	if (left->size != comparison->size || !left->right)
		return;
	if (left->kind == TERM_ADD && term_is_constant(left->right)) {
		comparison->constant = low_bytes(comparison->constant - left->right->bits, left->size);
		comparison->left = left->left;
	} else if (left->kind == TERM_XOR && term_is_constant(left->right)) {
		comparison->constant ^= left->right->bits;
		comparison->left = left->left;
	} else if ((left->kind == TERM_SUBTRACT || left->kind == TERM_XOR) && !comparison->constant &&
		   !term_is_constant(left->left) && !term_is_constant(left->right)) {
		comparison->left = left->left;
		comparison->right = left->right;
	}
}

static bool is_member(struct scope *scope, const struct term *term)
{
	struct description what = describe(scope, term);

	return what.name && !what.operators;
}

/* "x >> 32 != 0" is "x > 0xffffffff". */
static void undo_shift(struct comparison *comparison)
{
	const struct term *left = comparison->left;

	if (left->kind != TERM_SHIFT_RIGHT || left->size != comparison->size || comparison->constant ||
	    !term_is_constant(left->right) || left->right->bits >= 8ULL * left->size - 1)
		return;
	comparison->relation = comparison->relation == REL_EQUAL ? REL_BELOW_OR_EQUAL : REL_ABOVE;
	comparison->constant = (1ULL << left->right->bits) - 1;
	comparison->left = left->left;
}

/* Returns NULL unless it tests the top bit of what is no signed number: "test %al,%al; js". */
static const char *state_top_bit(struct scope *scope, struct statement *statement,
				 const struct comparison *comparison)
{
	struct description what = describe(scope, comparison->left);
	uint64_t top = sign_bit(comparison->size);
	struct term constant = { TERM_CONSTANT, .size = WORD, .bits = top, .known = WORD };
	struct term masked = { TERM_AND, .size = comparison->size, .left = comparison->left,
			       .right = &constant };
	struct interval range;

	if (!is_signed(comparison->relation) || !lower_interval(comparison, &range) ||
	    range.last != low_bytes(UINT64_MAX, comparison->size))
		return NULL;
	if (what.type.kind == C_SIGNED || comparison->size == WORD ||
	    (comparison->size == sizeof(int) && (what.type.kind == C_UNKNOWN || what.has_call)))
		return NULL;
	return state_bits(scope, statement, &(struct comparison){
		points_up(comparison->relation) ? REL_EQUAL : REL_NOT_EQUAL, masked.size, &masked, NULL, 0
	});
}

/* What came from a caller or a callee reads best before the limit in memory that it is held to. */
static void put_subject_first(struct comparison *comparison)
{
	static const enum relation mirrored[] = {
		[REL_BELOW] = REL_ABOVE, [REL_BELOW_OR_EQUAL] = REL_ABOVE_OR_EQUAL,
		[REL_ABOVE] = REL_BELOW, [REL_ABOVE_OR_EQUAL] = REL_BELOW_OR_EQUAL,
		[REL_LESS] = REL_GREATER, [REL_LESS_OR_EQUAL] = REL_GREATER_OR_EQUAL,
		[REL_GREATER] = REL_LESS, [REL_GREATER_OR_EQUAL] = REL_LESS_OR_EQUAL,
	};
	const struct term *left = comparison->left, *right = comparison->right;

	if (term_core(left)->kind != TERM_LOAD || term_core(right)->kind == TERM_LOAD ||
	    term_is_constant(right) || is_equality(comparison->relation))
		return;
	*comparison = (struct comparison){ mirrored[comparison->relation], comparison->size, right, left, 0 };
}

const char *state_comparison(struct scope *scope, struct statement *statement,
			     struct comparison comparison)
{
	struct quantity left, right;
	const char *text;

	if (comparison.right)
		put_subject_first(&comparison);
	else
		undo_extension(&comparison);
	if (!comparison.right && is_equality(comparison.relation))
		undo_difference(&comparison);
	/* A bit-field at the top of its byte is got at in the same way. */
	if (!comparison.right && is_equality(comparison.relation) && comparison.size >= sizeof(int) &&
	    !is_member(scope, comparison.left))
		undo_shift(&comparison);

	if (is_equality(comparison.relation))
		text = state_bits(scope, statement, &comparison);
	else if (!comparison.right)
		text = state_top_bit(scope, statement, &comparison) ?:
		       state_as_range(scope, statement, &comparison);
	else
		text = state_power(scope, statement, &comparison);
	if (text)
		return text;

	left = quantity_of(scope, comparison.left, comparison.size);
	if (comparison.right)
		right = quantity_of(scope, comparison.right, comparison.size);
	else
		right = constant_beside(&left, comparison.constant);
	if (is_equality(comparison.relation))
		return state_equality(scope, statement, left, right, comparison.relation == REL_EQUAL);
	if (!comparison.right)
		return state_bound(scope, statement, left, comparison.relation, comparison.constant);
	share_type(&left, &right);
	return state_plainly(scope, statement, &left, operators[comparison.relation], &right,
			     form_of_order(comparison.relation, &left));
}
