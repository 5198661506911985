// SPDX-License-Identifier: GPL-2.0
/* Turns a condition into comparisons that each name their successors. */

#include <linux/kernel.h>
#include <linux/string.h>

#include "condition.h"

#define ALNUM		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define WORD_CHARS	ALNUM "_$.:@/[]+-"

struct parser {
	struct ks_condition *condition;
	const char *text;
	const char *at;
	unsigned int nesting;
	struct ks_error *err;
};

/* The comparisons' successors that are still open: bit 2n for n's next[0], 2n + 1 for next[1]. */
struct exits {
	u32 if_false;
	u32 if_true;
};

static int parse_any(struct parser *parser, struct exits *exits);

static void skip_blanks(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t\r\n");
}

static bool take(struct parser *parser, const char *token)
{
	skip_blanks(parser);
	if (strncmp(parser->at, token, strlen(token)) != 0)
		return false;
	parser->at += strlen(token);
	return true;
}

static bool take_mask_sign(struct parser *parser)
{
	skip_blanks(parser);
	return strncmp(parser->at, "&&", 2) != 0 && take(parser, "&");
}

/* Gives an enum ks_operator, or -ENOENT. */
static int take_operator(struct parser *parser)
{
	static const char *const operators[] = {
		[KS_OP_EQ] = "==", [KS_OP_NE] = "!=", [KS_OP_LE] = "<=", [KS_OP_GE] = ">=",
		[KS_OP_LT] = "<", [KS_OP_GT] = ">", [KS_OP_MATCH] = "~", [KS_OP_NO_MATCH] = "!~",
	};

	for (size_t op = 0; op < ARRAY_SIZE(operators); op++)
		if (take(parser, operators[op]))
			return (int)op;
	return -ENOENT;
}

/* Gives 0 if it has no end. */
static size_t string_length(const char *text)
{
	for (size_t i = 1; text[i]; i++) {
		if (text[i] == text[0])
			return i + 1;
		if (text[i] == '\\' && text[i + 1])
			i++;
	}
	return 0;
}

/* A word may have parentheses of its own, as +8($arg1) does. */
static size_t word_length(const char *text)
{
	size_t len = 0, open = 0;

	for (;; len++) {
		len += strspn(text + len, WORD_CHARS);
		if (len && text[len] == '(')
			open++;
		else if (open && text[len] == ')')
			open--;
		else if (!len || text[len] != '>' || text[len - 1] != '-')
			return len;
	}
}

static int parse_word(struct parser *parser, struct ks_word *word)
{
	bool quoted;

	skip_blanks(parser);
	quoted = ks_is_quote(*parser->at);
	word->start = parser->at - parser->text;
	word->length = quoted ? string_length(parser->at) : word_length(parser->at);
	if (!word->length)
		return ks_fail(parser->err, -EINVAL, "%s",
			       quoted ? "this string has no end" : "expected a value");
	parser->at += word->length;
	return 0;
}

/* Takes "(WORD & WORD)" if an operator follows. Any other parenthesis opens a group. */
static bool take_masked(struct parser *parser, struct ks_comparison *comparison)
{
	struct parser ahead = *parser;
	const char *end;

	if (!take(&ahead, "(") || parse_word(&ahead, &comparison->left) ||
	    !take_mask_sign(&ahead) || parse_word(&ahead, &comparison->mask) || !take(&ahead, ")"))
		return false;

	end = ahead.at;
	if (take_operator(&ahead) < 0)
		return false;
	parser->at = end;
	return true;
}

/* @comparison has its left side and its mask. */
static int finish_comparison(struct parser *parser, struct ks_comparison *comparison,
			     struct exits *exits)
{
	struct ks_condition *condition = parser->condition;
	int op = take_operator(parser);

	comparison->op = op < 0 ? KS_OP_NE : op;
	if (op >= 0 && parse_word(parser, &comparison->right))
		return -EINVAL;
	if (condition->nr == KS_MAX_COMPARISONS) {
		parser->at = parser->text + comparison->left.start;
		return ks_fail(parser->err, -E2BIG, "a condition has at most %d comparisons",
			       KS_MAX_COMPARISONS);
	}

	*exits = (struct exits){ 1U << 2 * condition->nr, 2U << 2 * condition->nr };
	condition->comparisons[condition->nr++] = *comparison;
	return 0;
}

static int refuse_rest(struct parser *parser, const char *what)
{
	if (*parser->at == '=')
		return ks_fail(parser->err, -EINVAL, "a test for equality is written ==");
	return ks_fail(parser->err, -EINVAL, "expected an operator or %s", what);
}

static int parse_group(struct parser *parser, struct exits *exits)
{
	int ret;

	if (++parser->nesting > KS_MAX_NESTING) {
		parser->at--;
		return ks_fail(parser->err, -E2BIG, "parentheses nest at most %d deep",
			       KS_MAX_NESTING);
	}
	ret = parse_any(parser, exits);
	if (ret)
		return ret;
	parser->nesting--;
	return take(parser, ")") ? 0 : refuse_rest(parser, "')'");
}

static int parse_positive(struct parser *parser, struct exits *exits)
{
	struct ks_comparison comparison = {};

	if (take_masked(parser, &comparison))
		return finish_comparison(parser, &comparison, exits);
	if (take(parser, "("))
		return parse_group(parser, exits);

	if (parse_word(parser, &comparison.left) ||
	    (take_mask_sign(parser) && parse_word(parser, &comparison.mask)))
		return -EINVAL;
	return finish_comparison(parser, &comparison, exits);
}

static int parse_term(struct parser *parser, struct exits *exits)
{
	bool negated = false;
	int ret;

	while (take(parser, "!"))
		negated = !negated;
	ret = parse_positive(parser, exits);
	if (!ret && negated)
		*exits = (struct exits){ exits->if_true, exits->if_false };
	return ret;
}

static void lead_to(struct ks_condition *condition, u32 exits, u8 next)
{
	for (unsigned int i = 0; i < 2 * condition->nr; i++)
		if (exits >> i & 1)
			condition->comparisons[i / 2].next[i % 2] = next;
}

static int parse_all(struct parser *parser, struct exits *exits)
{
	int ret = parse_term(parser, exits);

	while (!ret && take(parser, "&&")) {
		u32 if_false = exits->if_false;

		lead_to(parser->condition, exits->if_true, parser->condition->nr);
		ret = parse_term(parser, exits);
		exits->if_false |= if_false;
	}
	return ret;
}

static int parse_any(struct parser *parser, struct exits *exits)
{
	int ret = parse_all(parser, exits);

	while (!ret && take(parser, "||")) {
		u32 if_true = exits->if_true;

		lead_to(parser->condition, exits->if_false, parser->condition->nr);
		ret = parse_all(parser, exits);
		exits->if_true |= if_true;
	}
	return ret;
}

/**
 * ks_condition_parse() - parse a condition
 * @condition: the result, whose words refer to @text
 * @text: what was written
 * @err: why it failed; the place is in @condition
 *
 * Context: Any.
 * Return: 0, -EINVAL or -E2BIG.
 */
int ks_condition_parse(struct ks_condition *condition, const char *text, struct ks_error *err)
{
	struct parser parser = { .condition = condition, .text = text, .at = text, .err = err };
	struct exits exits = {};
	int ret;

	condition->nr = 0;
	condition->error_at = KS_CONDITION_LEN - 1;
	if (strlen(text) >= KS_CONDITION_LEN)
		return ks_fail(err, -E2BIG, "a condition has at most %d bytes", KS_CONDITION_LEN - 1);

	ret = parse_any(&parser, &exits);
	if (!ret && *parser.at)
		ret = refuse_rest(&parser, "the end");
	condition->error_at = parser.at - text;
	if (ret)
		return ret;

	lead_to(condition, exits.if_false, KS_REJECT);
	lead_to(condition, exits.if_true, KS_ACCEPT);
	return 0;
}
