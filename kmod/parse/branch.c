// SPDX-License-Identifier: GPL-2.0
/*
 * Parses an instruction's address and its operands:
 *
 *	-			none
 *	r5/4			the low 4 bytes of register 5
 *	r0>>8/1			its second byte
 *	[r5+r1*8-0x10]/4	memory; each of the three terms may be left out
 *	cpu[0x1a2b0]/8		memory at an offset in this CPU's data
 */

#include <linux/kernel.h>
#include <linux/string.h>

#include "branch.h"

static bool take(const char **text, const char *prefix)
{
	size_t len = strlen(prefix);

	if (strncmp(*text, prefix, len) != 0)
		return false;
	*text += len;
	return true;
}

static bool take_number(const char **text, u64 max, u64 *number)
{
	size_t len = strspn(*text, "0123456789abcdefx");
	char digits[24] = "";

	if (len >= sizeof(digits))
		return false;
	memcpy(digits, *text, len);
	*text += len;
	return !kstrtou64(digits, 0, number) && *number <= max;
}

static bool take_byte(const char **text, u8 max, u8 *byte)
{
	u64 number;

	if (!take_number(text, max, &number))
		return false;
	*byte = number;
	return true;
}

static bool take_size(const char **text, u8 *size)
{
	return take_byte(text, 8, size) && *size && !(*size & (*size - 1));
}

/* What follows the "r" of a base, or of an index with its scale. */
static bool take_address_register(const char **text, struct ks_operand *operand)
{
	u8 reg;

	if (operand->index != KS_NO_REG || !take_byte(text, KS_MAX_REGS - 1, &reg))
		return false;
	if (take(text, "*")) {
		operand->index = reg;
		return take_size(text, &operand->scale);
	}
	if (operand->reg != KS_NO_REG)
		return false;
	operand->reg = reg;
	return true;
}

/* What follows the "[". */
static bool take_address(const char **text, struct ks_operand *operand)
{
	bool negative;

	while (take(text, "r")) {
		if (!take_address_register(text, operand))
			return false;
		if (take(text, "]"))
			return true;
		if (**text != '-' && !take(text, "+"))
			return false;
	}

	negative = take(text, "-");
	if (!take_number(text, ~0ULL, &operand->offset))
		return false;
	if (negative)
		operand->offset = -operand->offset;
	return take(text, "]");
}

static bool take_place(const char **text, struct ks_operand *operand)
{
	if (take(text, "r")) {
		operand->kind = KS_OPERAND_REGISTER;
		return take_byte(text, KS_MAX_REGS - 1, &operand->reg) &&
		       (!take(text, ">>") || take_byte(text, 63, &operand->shift));
	}
	operand->kind = take(text, "cpu") ? KS_OPERAND_PER_CPU : KS_OPERAND_MEMORY;
	return take(text, "[") && take_address(text, operand);
}

/**
 * ks_operand_parse() - parse what is to be read at an instruction
 * @operand: the result
 * @text: what was written
 * @err: why it failed
 *
 * Context: any.
 * Return: 0 or -EINVAL.
 */
int ks_operand_parse(struct ks_operand *operand, const char *text, struct ks_error *err)
{
	const char *rest = text;

	*operand = (struct ks_operand){ .reg = KS_NO_REG, .index = KS_NO_REG };
	if (!strcmp(text, "-"))
		return 0;

	if (!take_place(&rest, operand))
		return ks_fail(err, -EINVAL,
			       "'%.64s' is no operand; write one like r5/4, r0>>8/1, [r5+r1*8-16]/4, cpu[0x1a2b0]/8 or -",
			       text);
	if (!take(&rest, "/") || !take_size(&rest, &operand->size) || *rest)
		return ks_fail(err, -EINVAL, "'%.64s' does not end in a size: /1, /2, /4 or /8", text);
	if (operand->shift + 8 * operand->size > 64)
		return ks_fail(err, -EINVAL, "'%.64s' reaches past the register's 64 bits", text);
	return 0;
}

/**
 * ks_code_address_parse() - parse [MODULE:]ADDRESS
 * @at: the result
 * @text: what was written
 * @err: why it failed
 *
 * Context: any.
 * Return: 0 or -EINVAL.
 */
int ks_code_address_parse(struct ks_code_address *at, const char *text, struct ks_error *err)
{
	const char *colon = strchr(text, ':'), *address = text;

	memset(at, 0, sizeof(*at));
	if (colon) {
		if (ks_module_name_parse(at->module, text, err))
			return -EINVAL;
		address = colon + 1;
	}
	if (ks_is_glob(text) || kstrtou64(address, 16, &at->address))
		return ks_fail(err, -EINVAL, "'%.128s' is not [MODULE:]ADDRESS, in hex", text);
	return 0;
}
