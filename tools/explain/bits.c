// SPDX-License-Identifier: GPL-2.0
/* Statements about bits: "has", "lacks", "differ in", and membership of a small set. */
#include <inttypes.h>

#include <stdio.h>

#include "comparison.h"
#include "mask.h"

#define MAX_LISTED 6

/* Some bits of a variable or a member. They are numbered as in that. */
struct field_bits {
	struct quantity whole;
	unsigned int width;		/* of the whole; 0 if it is not known */
	uint64_t mask;
	uint64_t wanted;
	bool known;			/* even if the whole is not */
	uint64_t bits;
};

static uint64_t shift_left(uint64_t bits, int by)
{
	return by < 0 ? bits >> -by : bits << by;
}

static uint64_t ones(unsigned int width)
{
	return width < 64 ? (1ULL << width) - 1 : UINT64_MAX;
}

static bool is_one_bit(uint64_t mask)
{
	return !(mask & (mask - 1));
}

static bool is_contiguous(uint64_t mask)
{
	return is_one_bit((mask >> __builtin_ctzll(mask)) + 1);
}

/* A test of one flag reads only its byte: "testb $0x40,0x41(%rdi)". */
static bool select_loaded(struct scope *scope, const struct masked *masked, struct field_bits *bits)
{
	const struct term *load = masked->term;
	struct location location = locate_load(scope, load, masked->mask, !masked->selects);
	struct quantity *whole = &bits->whole;

	if (!location.what.name || (location.what.indirect && !describe(scope, load).indirect &&
				    describe(scope, load).name))
		return false;
	bits->width = location.width;
	bits->mask = shift_left(bits->mask, location.shift);
	bits->wanted = shift_left(bits->wanted, location.shift);
	bits->bits = shift_left(bits->bits, location.shift);
	*whole = (struct quantity){ .term = load, .what = location.what,
				    .size = location.what.type.size ?: load->size };
	whole->known = location.width && location.shift <= 0 &&
		       location.width - location.shift <= 8 * min_u64(load->known, load->size);
	if (whole->known)
		whole->bits = load->bits >> -location.shift & ones(location.width);
	return true;
}

static struct field_bits select_bits(struct scope *scope, const struct masked *masked)
{
	const struct term *term = masked->term;
	unsigned int used = (71 - __builtin_clzll(masked->mask)) / 8, size;
	struct field_bits bits = { .mask = masked->mask, .wanted = masked->wanted,
					  .known = term_is_known(term, used) };

	if (bits.known)
		bits.bits = term->bits & masked->mask;
	if (term->kind == TERM_LOAD && select_loaded(scope, masked, &bits))
		return bits;

	/* Above its type, a register may hold anything. */
	size = describe(scope, term).type.size;
	bits.width = size >= used ? 8 * min_u64(size, term->size) : 0;
	size = bits.width ? bits.width / 8 : min_u64(term->size, used <= sizeof(int) ? sizeof(int) : WORD);
	bits.whole = quantity_of(scope, term, size);
	return bits;
}

static const char *whole_text(struct scope *scope, struct quantity whole)
{
	if (whole.what.type.notation != NOTATION_MODE)
		whole.what.type.notation = NOTATION_MASK;
	/* Bits have no sign, so no cast is called for. */
	if (whole.what.type.kind == C_SIGNED)
		whole.what.type.kind = C_UNSIGNED;
	return quantity_full_text(scope, &whole, KS_FORM_UNSIGNED);
}

/* The side "NAME & MASK". */
static struct quantity masked_side(struct scope *scope, const struct field_bits *bits)
{
	const struct description *what = &bits->whole.what;
	struct quantity side = { .term = bits->whole.term, .size = WORD, .known = bits->known,
				 .bits = bits->bits, .what.type.notation = NOTATION_MASK };

	if (what->name)
		side.what.name = phrase(scope, "%s & %s", operand_name(scope, what, BINDS_INFIX),
					mask_text(scope, &what->type, bits->mask));
	return side;
}

static const char *has_and_lacks(struct scope *scope, const struct c_type *type, uint64_t set,
				 uint64_t clear)
{
	if (set && clear)
		return phrase(scope, "has %s and lacks %s", mask_text(scope, type, set),
			      mask_text(scope, type, clear));
	return phrase(scope, "%s %s", set ? "has" : "lacks", mask_text(scope, type, set | clear));
}

/* What is said of flags, or NULL if the bits are more like a number. */
static const char *flags_predicate(struct scope *scope, const struct field_bits *bits, bool equal)
{
	const struct c_type *type = &bits->whole.what.type;
	unsigned int width = bits->width ?: 8 * bits->whole.size;
	uint64_t mask = bits->mask, wanted = bits->wanted, allowed = ~mask & ones(width);
	uint64_t wrong = bits->bits ^ wanted;

	/* if (flags & ~VALID_FLAGS) */
	if (!wanted && mask >> (width - 1) && !is_one_bit(mask) && allowed) {
		if (!equal && bits->known)
			return phrase(scope, "has %s, which is outside %s", mask_text(scope, type, bits->bits),
				      mask_text(scope, type, allowed));
		return phrase(scope, "has %sbits outside %s", equal ? "no " : "", mask_text(scope, type, allowed));
	}
	/* if (S_ISDIR(mode)), or if (len & ~PAGE_MASK) */
	if (__builtin_popcountll(mask) > 2 && is_contiguous(mask) && (wanted || mask & 1))
		return NULL;
	if (equal)
		return has_and_lacks(scope, type, wanted, mask & ~wanted);
	if (bits->known)
		return has_and_lacks(scope, type, wrong & bits->bits, wrong & wanted);
	if (!wanted || wanted == mask)
		return phrase(scope, "%s some of %s", wanted ? "lacks" : "has", mask_text(scope, type, mask));
	return NULL;
}

static const char *state_selected(struct scope *scope, struct statement *statement,
				  struct field_bits bits, bool equal)
{
	const struct c_type *type = &bits.whole.what.type;
	struct quantity left, right;
	const char *predicate;

	if (!bits.known && (equal || is_one_bit(bits.mask))) {
		bits.known = true;
		bits.bits = equal ? bits.wanted : bits.wanted ^ bits.mask;
	}
	left = masked_side(scope, &bits);
	right = constant_beside(&left, bits.wanted);
	statement_set(scope, statement, &left, equal ? "==" : "!=", &right, KS_FORM_UNSIGNED);

	predicate = flags_predicate(scope, &bits, equal);
	if (predicate)
		return phrase(scope, "%s %s", whole_text(scope, bits.whole), predicate);
	return phrase(scope, "(%s & %s) %s %s", whole_text(scope, bits.whole),
		      mask_text(scope, type, bits.mask), equal ? "=" : "!=", mask_text(scope, type, bits.wanted));
}

static struct field_bits select_operand(struct scope *scope, const struct term *term, uint64_t mask,
					       struct masked *masked)
{
	*masked = (struct masked){ .term = term, .mask = mask };
	masked_reduce(masked);
	masked->selects = true;
	return select_bits(scope, masked);
}

/* Its sides are the compiler's. */
static void set_as_compiled(struct scope *scope, struct statement *statement,
			    const struct comparison *comparison)
{
	struct quantity left = quantity_of(scope, comparison->left, comparison->size), right;

	left.what.type = (struct c_type){ .notation = NOTATION_MASK };
	if (comparison->right)
		right = quantity_of(scope, comparison->right, comparison->size);
	else
		right = constant_beside(&left, comparison->constant);
	statement_set(scope, statement, &left, comparison->relation == REL_EQUAL ? "==" : "!=", &right,
		      KS_FORM_UNSIGNED);
}

/* For two flags that are at different places in their words. */
static const char *two_flags_text(struct scope *scope, const struct field_bits *left,
				  const struct field_bits *right, bool equal)
{
	const struct c_type *types[2] = { &left->whole.what.type, &right->whole.what.type };
	bool first = left->bits, second = right->bits;

	if (!left->known && !right->known)
		return phrase(scope, "bit %s of %s %s bit %s of %s", mask_text(scope, types[0], left->mask),
			      whole_text(scope, left->whole), equal ? "is as" : "differs from",
			      mask_text(scope, types[1], right->mask), whole_text(scope, right->whole));
	if (!left->known)
		first = second == equal;
	second = first == equal;
	return phrase(scope, "%s %s %s, %s %s %s %s", whole_text(scope, left->whole), first ? "has" : "lacks",
		      mask_text(scope, types[0], left->mask), equal ? "and" : "but",
		      whole_text(scope, right->whole), second ? "has" : "lacks",
		      mask_text(scope, types[1], right->mask));
}

/* if ((a ^ b) & FLAG), or if (!!(a & FLAG) != !!(b & OTHER)) */
static const char *state_difference(struct scope *scope, struct statement *statement,
				    const struct comparison *comparison, const struct term *a,
				    const struct term *b, uint64_t mask, bool equal)
{
	struct masked first, second;
	struct field_bits left = select_operand(scope, a, mask, &first);
	struct field_bits right = select_operand(scope, b, mask, &second);
	struct quantity sides[2] = { masked_side(scope, &left), masked_side(scope, &right) };

	if (first.altered || second.altered ||
	    shift_left(first.mask, -first.shift) != shift_left(second.mask, -second.shift))
		return NULL;
	if (left.mask != right.mask) {
		if (!is_one_bit(left.mask))
			return NULL;
		set_as_compiled(scope, statement, comparison);
		return two_flags_text(scope, &left, &right, equal);
	}
	if (left.mask == ones(left.width ?: 8 * left.whole.size))
		return NULL;
	statement_set(scope, statement, &sides[0], equal ? "==" : "!=", &sides[1], KS_FORM_UNSIGNED);
	mask = !equal && left.known && right.known ? left.bits ^ right.bits : left.mask;
	return phrase(scope, "%s and %s %s in %s %s", whole_text(scope, left.whole),
		      whole_text(scope, right.whole), equal ? "agree" : "differ",
		      is_one_bit(mask) ? "bit" : "bits", mask_text(scope, &left.whole.what.type, mask));
}

/* A switch, or a test such as "(1 << sk->sk_state) & (TCPF_CLOSE | TCPF_LISTEN)". */
static const char *membership_text(struct scope *scope, const struct term *number, uint64_t set, bool is_in)
{
	struct quantity value = quantity_of(scope, number, number->size), member;
	const char *list = "", *subject;
	int64_t first = 0;
	enum ks_form form;

	/* The cases are counted from the first. */
	if (number->kind == TERM_LOW && number->left->kind == TERM_ADD)
		number = number->left;
	if (number->kind == TERM_ADD && term_is_constant(number->right)) {
		first = (int64_t)-number->right->bits;
		value = quantity_of(scope, number->left, number->size);
	}
	form = natural_form(&value, &value);
	subject = quantity_text(scope, &value, form);
	if (__builtin_popcountll(set) > MAX_LISTED)
		return phrase(scope, "%s is %s of %d values", subject, is_in ? "one" : "none",
			      __builtin_popcountll(set));
	for (; set; set &= set - 1) {
		member = constant_beside(&value, (uint64_t)first + __builtin_ctzll(set));
		list = phrase(scope, "%s%s%s", list, *list ? ", " : "", quantity_value(scope, &member, form));
	}
	return phrase(scope, "%s is %s of %s", subject, is_in ? "one" : "none", list);
}

/* @shift moves by the number, of which it takes only as many bits as it needs. */
static const char *bit_number_text(struct scope *scope, const struct term *bits, const struct term *shift,
				   bool is_set)
{
	struct quantity whole = quantity_of(scope, bits, bits->size);
	struct quantity index = quantity_of(scope, shift->right, shift->right->size);
	unsigned int width = shift->size == WORD ? 64 : 32;
	const char *number = quantity_text(scope, &index, natural_form(&index, &index));

	if (index.bits >= width)
		number = phrase(scope, "%s %% %u", number, width);
	else if (term_is_constant(bits))
		return bits->bits ? membership_text(scope, shift->right, bits->bits, is_set) : NULL;
	return phrase(scope, "%s %s bit number %s", whole_text(scope, whole), is_set ? "has" : "lacks", number);
}

static bool is_shifted_one(const struct term *term)
{
	return term->kind == TERM_SHIFT_LEFT && term_is_constant(term->left) && term->left->bits == 1;
}

static const struct term *complemented(const struct term *term)
{
	if (term->kind == TERM_XOR && term_is_constant(term->right) &&
	    extend_sign(term->right->bits, term->size) == -1)
		return term->left;
	return NULL;
}

static bool is_one_less(const struct term *term, const struct term *other)
{
	return term->kind == TERM_ADD && term_core(term->left) == term_core(other) &&
	       term_is_constant(term->right) && extend_sign(term->right->bits, term->size) == -1;
}

/* is_power_of_2() has "x & (x - 1)". */
static const char *power_text(struct scope *scope, const struct term *term, bool any)
{
	struct quantity value = quantity_of(scope, term, term->size);

	return phrase(scope, "%s is %s", quantity_text(scope, &value, natural_form(&value, &value)),
		      any ? "not a power of 2" : "0 or a power of 2");
}

/* Newer kernels have "(x ^ (x - 1)) > x - 1" for it. */
const char *state_power(struct scope *scope, struct statement *statement,
			const struct comparison *comparison)
{
	bool swapped = comparison->right->kind == TERM_XOR;
	const struct term *mixed = swapped ? comparison->right : comparison->left;
	const struct term *less = swapped ? comparison->left : comparison->right, *value;

	if (mixed->kind != TERM_XOR || (mixed->left != less && mixed->right != less) ||
	    comparison->relation != (swapped ? REL_ABOVE_OR_EQUAL : REL_BELOW_OR_EQUAL))
		return NULL;
	value = mixed->left == less ? mixed->right : mixed->left;
	if (!is_one_less(less, value))
		return NULL;
	set_as_compiled(scope, statement, comparison);
	snprintf(statement->op, sizeof(statement->op), "%s", swapped ? ">=" : "<=");
	return power_text(scope, value, true);
}

/* "a & b" with no constant. With @any, some bit of it was set. */
static const char *overlap_text(struct scope *scope, const struct term *both, bool any)
{
	const struct term *a = both->left, *b = both->right;
	const char *first, *second;

	if (complemented(b) || is_shifted_one(a) || is_one_less(a, b)) {
		a = both->right;
		b = both->left;
	}
	if (is_one_less(b, a))
		return power_text(scope, a, any);
	if (is_shifted_one(b))
		return bit_number_text(scope, a, b, any);
	first = whole_text(scope, quantity_of(scope, complemented(a) ?: a, both->size));
	second = whole_text(scope, quantity_of(scope, b, both->size));
	if (complemented(a))
		return phrase(scope, "%s has %s that %s lacks", second, any ? "bits" : "no bits", first);
	return phrase(scope, "%s and %s have %s in common", first, second, any ? "bits" : "no bits");
}

/* Returns NULL unless two variables were combined. */
static const char *state_combined(struct scope *scope, struct statement *statement,
				  const struct comparison *comparison, const struct masked *masked)
{
	const struct term *term = masked->term;
	bool equal = comparison->relation == REL_EQUAL, any = equal == !!masked->wanted;
	const char *text = NULL;

	if (term->kind < TERM_ADD || term_is_constant(term->right) ||
	    (masked->wanted && !is_one_bit(masked->mask)))
		return NULL;
	if (term->kind == TERM_XOR)
		return state_difference(scope, statement, comparison, term->left, term->right,
					masked->mask, !any);
	if (term->kind == TERM_AND && masked->mask == ones(8 * term->size))
		text = overlap_text(scope, term, any);
	else if (is_shifted_one(term) && term->right->bits < 8U * term->size)
		text = membership_text(scope, term->right, masked->mask, any);
	else if ((term->kind == TERM_SHIFT_RIGHT || term->kind == TERM_SHIFT_SIGNED) && masked->mask == 1)
		text = bit_number_text(scope, term->left, term, any);
	if (text)
		set_as_compiled(scope, statement, comparison);
	return text;
}

static bool selects_bits(const struct term *term)
{
	struct masked masked = { .term = term, .mask = UINT64_MAX };

	masked_reduce(&masked);
	return masked.selects;
}

const char *state_bits(struct scope *scope, struct statement *statement,
		       const struct comparison *comparison)
{
	struct masked masked = { comparison->left, ones(8 * comparison->size), comparison->constant,
				 0, false, false };
	bool equal = comparison->relation == REL_EQUAL;
	struct field_bits bits;
	const char *text;

	if (comparison->right) {
		if (!selects_bits(comparison->left) || !selects_bits(comparison->right))
			return NULL;
		return state_difference(scope, statement, comparison, comparison->left, comparison->right,
					masked.mask, equal);
	}
	masked_reduce(&masked);
	if (masked.wanted & ~ones(8 * masked.term->size))
		return NULL;
	text = state_combined(scope, statement, comparison, &masked);
	if (text || !masked.selects)
		return text;

	bits = select_bits(scope, &masked);
	/* A bit-field, or a bool, is tested whole. */
	if ((bits.width && bits.mask == ones(bits.width) &&
	     (bits.whole.what.type.kind != C_SIGNED || bits.width == 8 * bits.whole.size)) ||
	    (bits.mask == 1 && bits.whole.what.type.kind == C_BOOL)) {
		if (bits.mask == 1 && !equal)
			return state_equality(scope, statement, bits.whole,
					      constant_beside(&bits.whole, !bits.wanted), true);
		return state_equality(scope, statement, bits.whole, constant_beside(&bits.whole, bits.wanted),
				      equal);
	}
	return state_selected(scope, statement, bits, equal);
}
