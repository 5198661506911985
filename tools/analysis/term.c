// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "term.h"

/* How deep terms are looked into. */
#define MAX_MIXED	4
#define SHAPE_DEPTH	8

bool relation_holds(enum relation relation, uint64_t left, uint64_t right, unsigned int size)
{
	bool equal = !low_bytes(left ^ right, size);
	bool below = low_bytes(left, size) < low_bytes(right, size);
	bool less = extend_sign(left, size) < extend_sign(right, size);
	const bool holds[REL_GREATER + 1] = {
		[REL_BELOW] = below,	[REL_BELOW_OR_EQUAL] = below || equal,
		[REL_LESS] = less,	[REL_LESS_OR_EQUAL] = less || equal,
		[REL_EQUAL] = equal,
	};

	return holds[relation & ~1] ^ (relation & 1);
}

uint64_t term_calculate(const struct term *term, uint64_t left, uint64_t right)
{
	unsigned int size = term->size, shift = right % (size == WORD ? 64 : 32);

	switch (term->kind) {
	case TERM_SIGN_EXTEND:
		return low_bytes(extend_sign(left, term->number), size);
	case TERM_INSERT:
		return left ^ low_bytes(left ^ right, term->number);
	case TERM_ADD:
		return low_bytes(left + right, size);
	case TERM_SUBTRACT:
		return low_bytes(left - right, size);
	case TERM_MULTIPLY:
		return low_bytes(left * right, size);
	case TERM_AND:
		return low_bytes(left & right, size);
	case TERM_OR:
		return low_bytes(left | right, size);
	case TERM_XOR:
		return low_bytes(left ^ right, size);
	case TERM_SHIFT_LEFT:
		return low_bytes(left << shift, size);
	case TERM_SHIFT_RIGHT:
		return low_bytes(left, size) >> shift;
	case TERM_SHIFT_SIGNED:
		return low_bytes(extend_sign(left, size) >> shift, size);
	case TERM_COMPARE:
		return relation_holds(term->relation, left, right, term->number);
	default:
		return low_bytes(left, size);
	}
}

/* How many low bytes of an operation follow from what is known of its operands. */
static unsigned int bytes_that_follow(const struct term *term)
{
	unsigned int left = term->left->known, right = term->right ? term->right->known : WORD;

	switch (term->kind) {
	case TERM_SIGN_EXTEND:
		return left >= term->number ? WORD : left;
	case TERM_INSERT:
		return right < term->number ? right : clamp_u64(left, term->number, WORD);
	case TERM_SHIFT_LEFT:
		return right ? left : 0;
	case TERM_SHIFT_RIGHT:
	case TERM_SHIFT_SIGNED:
		return right && left >= term->size ? WORD : 0;
	case TERM_COMPARE:
		return min_u64(left, right) >= term->number ? WORD : 0;
	default:
		return min_u64(left, right);
	}
}

static void set_bits(struct term *term, uint64_t bits, unsigned int known)
{
	term->known = known >= term->size ? WORD : known;
	term->bits = low_bytes(bits, min_u64(known, term->size));
}

static void evaluate(struct term *term)
{
	unsigned int known = term->kind < TERM_LOW ? 0 : bytes_that_follow(term);
	uint64_t right = term->right ? term->right->bits : 0;

	if (known > term->known)
		set_bits(term, term_calculate(term, term->left->bits, right), known);
}

/* A term of unknown origin can be known in different ways, so its bits are part of its identity. */
static uint64_t hash_of(const struct term *term)
{
	uint64_t hash = map_mix(0, term->kind << 16 | term->relation << 8 | term->size);

	if (term->kind <= TERM_UNKNOWN)
		hash = map_mix(map_mix(hash, term->known << 1 | term->fixed), term->bits);
	else
		hash = map_mix(map_mix(hash, (uintptr_t)term->left), (uintptr_t)term->right);
	if (term->call)
		hash = map_mix(map_mix(hash, (uintptr_t)term->call->node), term->call->function);
	for (size_t i = 0; term->call && i < MAX_ARGUMENT_REGS; i++)
		hash = map_mix(hash, (uintptr_t)term->call->arguments[i]);
	return map_mix(map_mix(hash, term->number), term->address);
}

const struct term *term_intern(struct terms *terms, const struct term *model)
{
	uint64_t hash = hash_of(model);
	struct term *term = map_get(&terms->by_content, hash);

	if (term)
		return term;
	term = xcalloc(1, sizeof(*term) + (model->call ? sizeof(*model->call) : 0));
	*term = *model;
	if (model->call)
		term->call = memcpy(term + 1, model->call, sizeof(*model->call));
	set_bits(term, model->bits, model->known);
	evaluate(term);
	map_put(&terms->by_content, hash, term);
	terms->all = xgrow(terms->all, terms->count, sizeof(struct term *));
	terms->all[terms->count++] = term;
	return term;
}

const struct term *term_constant(struct terms *terms, uint64_t bits)
{
	return term_intern(terms, &(struct term){ .kind = TERM_CONSTANT, .size = WORD, .bits = bits,
						  .known = WORD, .fixed = true });
}

const struct term *term_argument(struct terms *terms, const struct invocation *call,
				 unsigned int index)
{
	struct term model = { .kind = TERM_ARGUMENT, .size = WORD, .number = index, .call = call };

	if (call->node && index < call->node->probe->nr_args) {
		model.bits = ((const uint64_t *)call->node->bytes)[index];
		model.known = WORD;
	}
	return term_intern(terms, &model);
}

/* Terms are const to their users, since what makes one what it is never changes. */
static struct term *writable(const struct term *term)
{
	return (struct term *)term;
}

void term_note_errnos(const struct term *result)
{
	writable(result)->gives_errnos = true;
}

void term_note_register(const struct term *term, unsigned int reg, uint64_t address)
{
	if (term->held_at || term->kind == TERM_CONSTANT)
		return;
	writable(term)->held_in = reg;
	writable(term)->held_at = address;
}

/* An operation whose result the code fixes is a constant. */
static const struct term *operation(struct terms *terms, struct term model)
{
	if (model.left->fixed && (!model.right || model.right->fixed)) {
		evaluate(&model);
		if (model.known == WORD)
			return term_constant(terms, model.bits);
		model.fixed = model.known;
	}
	return term_intern(terms, &model);
}

/* "setb %al; seta %dl; or %edx,%eax" combines two bytes, and whatever lay above them. */
static bool mixes_bytes(const struct term *term, unsigned int depth)
{
	if (term->kind == TERM_LOW)
		term = term->left;
	if (term->kind < TERM_AND || term->kind > TERM_XOR)
		return term->kind == TERM_INSERT;
	return depth && (mixes_bytes(term->left, depth - 1) || mixes_bytes(term->right, depth - 1));
}

const struct term *term_low(struct terms *terms, const struct term *term, unsigned int size)
{
	if (term->size <= size)
		return term;
	if (term->kind == TERM_INSERT && size <= term->number)
		return term_low(terms, term->right, size);
	if (term->kind == TERM_LOW || (term->kind == TERM_SIGN_EXTEND && size <= term->number))
		return term_low(terms, term->left, size);
	if (term->kind == TERM_SIGN_EXTEND)
		return term_sign_extend(terms, term->left, term->number, size);
	if (size == 1 && term->kind != TERM_INSERT && mixes_bytes(term, MAX_MIXED))
		return term_binary(terms, term->kind, term->left, term->right, size);
	return operation(terms, (struct term){ .kind = TERM_LOW, .size = size, .left = term });
}

const struct term *term_sign_extend(struct terms *terms, const struct term *term, unsigned int from,
				    unsigned int to)
{
	term = term_low(terms, term, from);
	if (from >= to || term->size < from || term->kind == TERM_COMPARE)
		return term;
	return operation(terms, (struct term){ .kind = TERM_SIGN_EXTEND, .size = to, .number = from,
					       .left = term });
}

static bool is_constant(const struct term *term, uint64_t bits)
{
	return term->kind == TERM_CONSTANT && term->bits == bits;
}

const struct term *term_insert(struct terms *terms, const struct term *term, const struct term *low,
			       unsigned int size)
{
	low = term_low(terms, low, size);
	if (term->kind == TERM_INSERT && term->number <= size)
		term = term->left;
	/* A register is often cleared for the sake of one byte. */
	if (term->size <= size ||
	    (term->kind == TERM_CONSTANT && term->bits == low_bytes(term->bits, size)))
		return low;
	return operation(terms, (struct term){ .kind = TERM_INSERT, .size = term->size, .number = size,
					       .left = term, .right = low });
}

/* Returns NULL if "@left OP @bits" is no simpler than it looks. */
static const struct term *with_constant(struct terms *terms, enum term_kind kind,
					const struct term *left, uint64_t bits, unsigned int size)
{
	uint64_t ones = low_bytes(UINT64_MAX, size);

	if (kind == TERM_SUBTRACT)
		return term_binary(terms, TERM_ADD, left, term_constant(terms, -bits), size);
	if (!bits)
		return kind == TERM_AND || kind == TERM_MULTIPLY ? term_constant(terms, 0) : left;
	if (kind == TERM_AND && low_bytes(bits, left->size) == low_bytes(ones, left->size))
		return left;
	if (kind == TERM_OR && bits == ones)
		return term_constant(terms, ones);
	if (left->kind == TERM_COMPARE && bits == 1 && kind == TERM_AND)
		return left;
	if (kind == TERM_AND && bits <= UINT8_MAX && size > 1 && mixes_bytes(left, MAX_MIXED))
		return term_binary(terms, kind, left, term_constant(terms, bits), 1);
	if (left->kind == TERM_COMPARE && bits == 1 && kind == TERM_XOR)
		return term_negate(terms, left);
	if (left->kind == TERM_STACK && kind == TERM_ADD)
		return term_intern(terms, &(struct term){ .kind = TERM_STACK, .size = WORD,
							  .number = left->number + bits });
	if (left->kind == TERM_PER_CPU && left->left->kind == TERM_CONSTANT && kind == TERM_ADD && size == WORD)
		return term_intern(terms, &(struct term){ .kind = TERM_PER_CPU, .size = WORD,
							  .left = term_constant(terms, left->left->bits + bits) });
	if (left->kind == kind && kind == TERM_ADD && left->size == size &&
	    left->right->kind == TERM_CONSTANT)
		return term_binary(terms, kind, left->left,
				   term_constant(terms, left->right->bits + bits), size);
	return NULL;
}

const struct term *term_binary(struct terms *terms, enum term_kind kind, const struct term *left,
			       const struct term *right, unsigned int size)
{
	bool commutes = kind != TERM_SUBTRACT && kind < TERM_SHIFT_LEFT;
	const struct term *simpler = NULL;

	left = term_low(terms, left, size);
	right = term_low(terms, right, size);
	if (commutes && left->kind == TERM_CONSTANT && right->kind != TERM_CONSTANT)
		return term_binary(terms, kind, right, left, size);
	if (left == right && (kind == TERM_SUBTRACT || kind == TERM_XOR))
		return term_constant(terms, 0);
	if (left == right && (kind == TERM_AND || kind == TERM_OR))
		return left;
	if (right->kind == TERM_CONSTANT)
		simpler = with_constant(terms, kind, left, right->bits, size);
	return simpler ?: operation(terms, (struct term){ .kind = kind, .size = size, .left = left,
							  .right = right });
}

/* "a < b" is "b > a". */
static enum relation mirror(enum relation relation)
{
	if (relation == REL_EQUAL || relation == REL_NOT_EQUAL)
		return relation;
	return negation(relation) ^ (relation < REL_LESS ? REL_BELOW ^ REL_BELOW_OR_EQUAL :
							   REL_LESS ^ REL_LESS_OR_EQUAL);
}

const struct term *term_compare(struct terms *terms, enum relation relation, const struct term *left,
				const struct term *right, unsigned int size, uint64_t address)
{
	left = term_low(terms, left, size);
	right = term_low(terms, right, size);
	if (left->kind == TERM_CONSTANT && right->kind != TERM_CONSTANT)
		return term_compare(terms, mirror(relation), right, left, size, address);
	if (left == right)
		return term_constant(terms, relation_holds(relation, 0, 0, size));
	/* A test of a truth value is that comparison, or its opposite. */
	if (left->kind == TERM_COMPARE && right->kind == TERM_CONSTANT) {
		bool if_true = relation_holds(relation, 1, right->bits, size);

		if (if_true == relation_holds(relation, 0, right->bits, size))
			return term_constant(terms, if_true);
		return if_true ? left : term_negate(terms, left);
	}
	/* The flags of "x < 1" are how compilers get "x == 0" into the carry. */
	if (is_constant(right, 1) && (relation == REL_BELOW || relation == REL_ABOVE_OR_EQUAL))
		return term_compare(terms, relation == REL_BELOW ? REL_EQUAL : REL_NOT_EQUAL, left,
				    term_constant(terms, 0), size, address);
	if (is_constant(right, 0) && (relation == REL_BELOW_OR_EQUAL || relation == REL_ABOVE))
		relation = relation == REL_ABOVE ? REL_NOT_EQUAL : REL_EQUAL;
	return operation(terms, (struct term){ .kind = TERM_COMPARE, .relation = relation, .size = 1,
					       .number = size,
					       .address = address, .left = left, .right = right });
}

const struct term *term_negate(struct terms *terms, const struct term *comparison)
{
	if (comparison->kind != TERM_COMPARE)
		return term_constant(terms, !comparison->bits);
	return term_compare(terms, negation(comparison->relation), comparison->left, comparison->right,
			    comparison->number, comparison->address);
}

/* Of an operation that loses nothing, one operand follows from the result and the other. */
static void learn_operand(const struct term *term, uint64_t bits, unsigned int size)
{
	const struct term *left = term->left, *right = term->right;
	bool has_right = right->known >= size;

	if (!has_right && left->known < size)
		return;
	if (term->kind == TERM_XOR)
		bits ^= has_right ? right->bits : left->bits;
	else if (term->kind == TERM_ADD)
		bits -= has_right ? right->bits : left->bits;
	else
		bits = has_right ? bits + right->bits : left->bits - bits;
	term_learn(has_right ? left : right, bits, size);
}

void term_learn(const struct term *term, uint64_t bits, unsigned int size)
{
	size = min_u64(size, term->size);
	if (term->known >= size)
		return;
	set_bits(writable(term), bits, size);
	writable(term)->fixed = false;

	if (term->kind == TERM_LOW)
		term_learn(term->left, bits, size);
	else if (term->kind == TERM_SIGN_EXTEND)
		term_learn(term->left, bits, min_u64(size, term->number));
	else if (term->kind == TERM_INSERT)
		term_learn(term->right, bits, min_u64(size, term->number));
	else if (term->kind == TERM_ADD || term->kind == TERM_SUBTRACT || term->kind == TERM_XOR)
		learn_operand(term, bits, size);
}

const struct term *term_core(const struct term *term)
{
	while (term->kind == TERM_LOW || term->kind == TERM_SIGN_EXTEND)
		term = term->left;
	return term;
}

static uint64_t shape_of(const struct term *term, unsigned int depth)
{
	uint64_t hash;

	if (!term || !depth || term->kind < TERM_LOAD || term->kind == TERM_STACK)
		return (uintptr_t)term;
	hash = map_mix(0, term->kind << 16 | (term->relation & ~1) << 8 | term->size);
	return map_mix(map_mix(hash, shape_of(term->left, depth - 1)), shape_of(term->right, depth - 1));
}

uint64_t term_shape(const struct term *term)
{
	return shape_of(term, SHAPE_DEPTH);
}

uint64_t term_memory_test(const struct term *condition)
{
	uint64_t mask = UINT64_MAX, hash;
	const struct term *tested;

	if (!condition || condition->kind != TERM_COMPARE || condition->right->kind != TERM_CONSTANT)
		return 0;
	tested = term_core(condition->left);
	if (tested->kind == TERM_AND && tested->right->kind == TERM_CONSTANT) {
		mask = tested->right->bits;
		tested = term_core(tested->left);
	}
	if (tested->kind != TERM_LOAD)
		return 0;
	hash = map_mix(map_mix((uintptr_t)tested->left, tested->size), mask);
	return map_mix(map_mix(hash, condition->relation & ~1), condition->right->bits);
}

void terms_update(struct terms *terms)
{
	for (size_t i = 0; i < terms->count; i++) {
		struct term *term = terms->all[i];
		unsigned int before = term->known;

		evaluate(term);
		term->fixed &= term->known == before;
	}
}

void terms_free(struct terms *terms)
{
	map_free(&terms->by_content, free);
	free(terms->all);
	*terms = (struct terms){};
}
