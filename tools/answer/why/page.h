/* SPDX-License-Identifier: GPL-2.0 */
/* Fits an answer on a terminal of 80 by 24, by leaving out the ends of its less important parts. */
#ifndef KRETSTACK_ANSWER_WHY_PAGE_H
#define KRETSTACK_ANSWER_WHY_PAGE_H

#include "format/output.h"

/* They get their rows in this order, wherever they stand. */
enum part {
	PART_CAUSE,
	PART_SIGNATURE,			/* the kernel's release and the command */
	PART_OBSTACLES,
	PART_DOUBTS,
	PART_PROCESS,
	PART_MESSAGES,
	PART_PLACE,
	PART_CALL,
	PART_TESTS,
	PART_STACK,
	PART_OTHERS,
	NR_PARTS,
};

struct page {
	struct output out;		/* print to this */
	struct rendering text;
	struct section {
		enum part part;
		size_t start;
	} *sections;
	size_t nr_sections;
};

/* It has the colours of @like. */
void page_open(struct page *page, const struct output *like);
/* What is printed from now on, in whole lines, is of that part. */
void page_begin(struct page *page, enum part part);
/* Gives the text, to be freed. Unless it is to @fit, that is all that was printed. */
char *page_close(struct page *page, bool fit);

#endif
