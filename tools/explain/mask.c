// SPDX-License-Identifier: GPL-2.0
#include "mask.h"
#include "scope.h"

#define MAX_STEPS 16

/* The bits from @sign on are copies of one. Returns false if the test wants them to differ. */
static bool fold_sign(struct masked *masked, unsigned int sign)
{
	uint64_t copies = masked->mask >> sign << sign, wanted = masked->wanted & copies;

	if (wanted && wanted != copies)
		return false;
	masked->altered |= copies >> sign > 1;
	masked->mask = (masked->mask & ~copies) | (uint64_t)!!copies << sign;
	masked->wanted = (masked->wanted & ~copies) | (uint64_t)!!wanted << sign;
	return true;
}

/* The bits outside @kept are 0, whatever the operand is. */
static bool keep_bits(struct masked *masked, uint64_t kept)
{
	masked->mask &= kept;
	return !(masked->wanted & ~kept);
}

static bool undo_shift(struct masked *masked, const struct term *shift)
{
	unsigned int bits = 8 * shift->size, by = shift->right->bits % (shift->size == WORD ? 64 : 32);

	if (by >= bits)
		return false;
	masked->selects = true;
	if (shift->kind == TERM_SHIFT_LEFT) {
		if (!keep_bits(masked, UINT64_MAX << by))
			return false;
		masked->mask >>= by;
		masked->wanted >>= by;
		masked->shift -= (int)by;
		return true;
	}
	if (shift->kind == TERM_SHIFT_SIGNED ? !fold_sign(masked, bits - 1 - by) :
					       !keep_bits(masked, low_bytes(UINT64_MAX, shift->size) >> by))
		return false;
	masked->mask <<= by;
	masked->wanted <<= by;
	masked->shift += (int)by;
	return true;
}

static bool undo_operation(struct masked *masked)
{
	const struct term *term = masked->term;
	uint64_t low = low_bytes(UINT64_MAX, term->number), constant;

	masked->term = term->left;
	if (term->kind == TERM_LOW)
		return true;
	if (term->kind == TERM_SIGN_EXTEND)
		return fold_sign(masked, 8 * term->number - 1);
	if (term->kind == TERM_INSERT) {
		if (masked->mask & low)
			masked->term = term->right;
		return !(masked->mask & low) || !(masked->mask & ~low);
	}
	if (!term->right || !term_is_constant(term->right))
		return false;
	constant = term->right->bits;

	switch (term->kind) {
	case TERM_AND:
		masked->selects = true;
		return keep_bits(masked, constant);
	case TERM_OR:
		masked->selects = masked->altered = true;
		masked->wanted ^= constant & masked->mask;
		return keep_bits(masked, ~constant);
	case TERM_XOR:
		masked->altered = true;
		masked->wanted ^= constant & masked->mask;
		return true;
	case TERM_SHIFT_LEFT:
	case TERM_SHIFT_RIGHT:
	case TERM_SHIFT_SIGNED:
		return undo_shift(masked, term);
	default:
		return false;
	}
}

static bool keep_own_bytes(struct masked *masked)
{
	return keep_bits(masked, low_bytes(UINT64_MAX, masked->term->size)) && masked->mask;
}

void masked_reduce(struct masked *masked)
{
	struct masked next = *masked;

	for (int i = 0; i < MAX_STEPS && keep_own_bytes(&next); i++) {
		*masked = next;
		if (!undo_operation(&next))
			return;
	}
}
