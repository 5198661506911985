// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "format/print.h"
#include "format/text.h"
#include "lib/util.h"
#include "page.h"

#define COLUMNS		80
/* The last of the 24 is for the shell's prompt. */
#define ROWS		23
#define ROWS_OF_LINE	3
#define ELLIPSIS	"..."

static const struct {
	size_t most_rows;
	const char *more;		/* the line that stands for those left out */
} parts[NR_PARTS] = {
	[PART_CAUSE] = { ROWS_OF_LINE, NULL },
	[PART_SIGNATURE] = { 2, NULL },
	[PART_OBSTACLES] = { 6, "  ..." },
	[PART_DOUBTS] = { 5, "  ..." },
	[PART_PROCESS] = { 4, NULL },
	[PART_MESSAGES] = { 6, "  the kernel said more, which -v shows" },
	[PART_PLACE] = { 3, NULL },
	[PART_CALL] = { 2, NULL },
	[PART_TESTS] = { 7, "    ... (-v has the rest)" },
	[PART_STACK] = { 8, " => ..." },
	[PART_OTHERS] = { 8, "         and more" },
};

void page_open(struct page *page, const struct output *like)
{
	*page = (struct page){ .out = { .settings = like->settings, .color = like->color } };
	page->out.file = rendering_open(&page->text);
	page_begin(page, PART_CAUSE);
}

void page_begin(struct page *page, enum part part)
{
	page->sections = xgrow(page->sections, page->nr_sections, sizeof(*page->sections));
	page->sections[page->nr_sections++] = (struct section){ part, ftell(page->out.file) };
}

/* How many bytes of the line at @text fit in @most columns. Sets @columns to those that they take. */
static size_t measure(const char *text, size_t most, size_t *columns)
{
	const char *at = text;

	for (*columns = 0; *at && *at != '\n';) {
		/* Any other escape of the traced system's has been made text. */
		if (*at == '\033') {
			at += strcspn(at, "m\n");
			at += *at == 'm';
			continue;
		}
		if (*columns == most)
			break;
		++*columns;
		do
			at++;
		while ((*at & 0xc0) == 0x80);
	}
	return at - text;
}

/* Prints the line at @text in @most_rows at most, unless @out is NULL. Returns its rows. */
static size_t put_line(struct output *out, const char *text, size_t most_rows)
{
	size_t columns, room = min_u64(most_rows, ROWS_OF_LINE) * COLUMNS;
	size_t length = measure(text, room, &columns);
	bool is_cut = text[length] && text[length] != '\n';

	if (out && is_cut) {
		fwrite(text, 1, measure(text, room - strlen(ELLIPSIS), &(size_t){ 0 }), out->file);
		text_style(out, STYLE_PLAIN);
		fputs(ELLIPSIS "\n", out->file);
	} else if (out) {
		fprintf(out->file, "%.*s\n", (int)length, text);
	}
	return columns ? (columns + COLUMNS - 1) / COLUMNS : 1;
}

/* The same for the lines up to @end, of which it may leave out the last. */
static size_t put_lines(struct output *out, const char *text, const char *end, size_t most_rows,
			const char *more)
{
	size_t rows = 0;

	while (text < end && rows < most_rows) {
		const char *next = text + strcspn(text, "\n") + 1;
		size_t left = most_rows - rows, needed = put_line(NULL, text, ROWS_OF_LINE);
		size_t kept_for_more = next < end && more && left > 1;

		if (rows && more && needed + (next < end) > left)
			return rows + put_line(out, more, 1);
		rows += put_line(out, text, left - kept_for_more);
		text = next;
	}
	return rows;
}

static size_t put_section(struct output *out, const struct page *page, size_t index, size_t most_rows)
{
	const struct section *section = &page->sections[index];
	size_t end = index + 1 < page->nr_sections ? section[1].start : page->text.size;

	return put_lines(out, page->text.bytes + section->start, page->text.bytes + end, most_rows,
			 parts[section->part].more);
}

char *page_close(struct page *page, bool fit)
{
	size_t *rows = xcalloc(page->nr_sections, sizeof(*rows)), left = ROWS;
	struct rendering fitted;

	rendering_close(page->out.file);
	for (enum part part = 0; fit && part < NR_PARTS; part++) {
		for (size_t i = 0; i < page->nr_sections; i++) {
			if (page->sections[i].part != part)
				continue;
			rows[i] = min_u64(parts[part].most_rows, left);
			/* A title is of no use alone. */
			if (part == PART_OTHERS && rows[i] < 3)
				rows[i] = 0;
			left -= put_section(NULL, page, i, rows[i]);
		}
	}
	if (fit) {
		page->out.file = rendering_open(&fitted);
		for (size_t i = 0; i < page->nr_sections; i++)
			put_section(&page->out, page, i, rows[i]);
		rendering_close(page->out.file);
		free(page->text.bytes);
		page->text = fitted;
	}
	free(page->sections);
	free(rows);
	return page->text.bytes;
}
