// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel says where the table is for the sake of crash dumps. A symbol there is a length and
 * that many tokens, each a byte that stands for a short string. They spell its letter and its name.
 */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernel_table.h"
#include "lib/kcore.h"

#include <parse/syntax.h>

#define NR_TOKENS	256
#define TOKEN_TEXT_SIZE	4096
#define SYMBOLS_MOST	(1U << 22)
#define READ_SIZE	65536
/* In a length's first byte: the upper bits follow in a second. */
#define LENGTH_GOES_ON	0x80
#define ENTRY_MOST	(2 + KS_FUNCTION_LEN)
/* So many are compared with /proc/kallsyms, in case a kernel has another form of table. */
#define SAMPLE		500

struct table {
	struct kcore *kcore;
	uint32_t count;
	uint16_t tokens[NR_TOKENS];	/* offsets in @token_text */
	char token_text[TOKEN_TEXT_SIZE + 1];
	uint64_t address;		/* of @bytes */
	uint8_t bytes[READ_SIZE];
	size_t size;
	size_t next;			/* where the next symbol is in @bytes */
};

static bool read_whole(const struct table *table, const char *symbol, void *bytes, size_t size)
{
	uint64_t address = kcore_symbol(table->kcore, symbol);

	return address && kcore_read(table->kcore, address, bytes, size) == size;
}

static bool read_head(struct table *table)
{
	table->address = kcore_symbol(table->kcore, "kallsyms_names");
	if (!table->address ||
	    !read_whole(table, "kallsyms_num_syms", &table->count, sizeof(table->count)) ||
	    !read_whole(table, "kallsyms_token_index", table->tokens, sizeof(table->tokens)) ||
	    !read_whole(table, "kallsyms_token_table", table->token_text, TOKEN_TEXT_SIZE))
		return false;
	for (size_t i = 0; i < NR_TOKENS; i++)
		if (table->tokens[i] >= TOKEN_TEXT_SIZE)
			return false;
	return table->count >= SAMPLE && table->count <= SYMBOLS_MOST;
}

/* The next symbol's tokens, of which there is at least one; or NULL. */
static const uint8_t *take_tokens(struct table *table, size_t *count)
{
	const uint8_t *entry;

	if (table->size - table->next < ENTRY_MOST) {
		table->address += table->next;
		table->next = 0;
		table->size = kcore_read(table->kcore, table->address, table->bytes, READ_SIZE);
		if (table->size < ENTRY_MOST)
			return NULL;
	}
	entry = table->bytes + table->next;
	*count = *entry++;
	if (*count & LENGTH_GOES_ON)
		*count = *count - LENGTH_GOES_ON + *entry++ * (size_t)LENGTH_GOES_ON;
	if (!*count || *count > KS_FUNCTION_LEN)
		return NULL;
	table->next = entry + *count - table->bytes;
	return entry;
}

/* Writes the letter and the name. Returns false if they are too long. */
static bool spell(const struct table *table, const uint8_t *tokens, size_t count,
		  char text[KS_FUNCTION_LEN + 1])
{
	size_t length = 0;

	for (size_t i = 0; i < count; i++) {
		for (const char *at = table->token_text + table->tokens[tokens[i]]; *at; at++) {
			if (length == KS_FUNCTION_LEN)
				return false;
			text[length++] = *at;
		}
	}
	text[length] = '\0';
	return length;
}

/* Half of the text's symbols are, and their first tokens show it. */
static bool is_padding(const struct table *table, const uint8_t *tokens, size_t count)
{
	const char *wanted = "__pfx_";

	for (size_t i = 0; i < count; i++) {
		for (const char *at = table->token_text + table->tokens[tokens[i]] + !i; *at; at++) {
			if (*at != *wanted++)
				return false;
			if (!*wanted)
				return true;
		}
	}
	return false;
}

/* Whether the next line of @listing is "ADDRESS LETTER NAME" for @text. */
static bool is_listed_next(FILE *listing, const char *text)
{
	char line[2 * KS_FUNCTION_LEN];
	const char *letter = fgets(line, sizeof(line), listing) ? strchr(line, ' ') : NULL;

	if (!letter)
		return false;
	line[strcspn(line, "\n")] = '\0';
	return letter[1] == *text && letter[2] == ' ' && !strcmp(letter + 3, text + 1);
}

static bool read_symbols(struct table *table, FILE *listing, struct symbols *symbols)
{
	char text[KS_FUNCTION_LEN + 1];

	for (uint32_t i = 0; i < table->count; i++) {
		size_t count;
		const uint8_t *tokens = take_tokens(table, &count);
		char letter;

		if (!tokens)
			return false;
		letter = table->token_text[table->tokens[*tokens]];
		if (!isalpha((unsigned char)letter) && letter != '?')
			return false;
		if (i >= SAMPLE && (!is_code_letter(letter) || is_padding(table, tokens, count)))
			continue;
		if (!spell(table, tokens, count, text) || (i < SAMPLE && !is_listed_next(listing, text)))
			return false;
		if (is_code_letter(letter))
			symbols_add(symbols, text + 1, NULL, 0, letter == 't');
	}
	return true;
}

bool kernel_table_read(struct symbols *symbols)
{
	struct table *table = xcalloc(1, sizeof(*table));
	FILE *listing = fopen("/proc/kallsyms", "re");
	bool is_read;

	table->kcore = kcore_open();
	is_read = listing && table->kcore && read_head(table) && read_symbols(table, listing, symbols);
	if (!is_read)
		symbols_free(symbols);
	if (listing)
		fclose(listing);
	kcore_close(table->kcore);
	free(table);
	return is_read;
}
