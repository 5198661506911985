/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces of text output. What comes from the traced system is escaped. */
#ifndef KRETSTACK_FORMAT_TEXT_H
#define KRETSTACK_FORMAT_TEXT_H

#include "output.h"

struct datum;

enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_DIM,
	STYLE_GOOD,
	STYLE_BAD,
	STYLE_NAME,
};

/* Lasts until STYLE_PLAIN. Does nothing where there is no colour. */
void text_style(struct output *out, enum style style);

/* C escapes for \, ", controls and what is not UTF-8. Returns the columns taken. */
size_t text_escape(FILE *file, const char *bytes, size_t length);
size_t text_name(FILE *file, const char *string);

/* "14.210 us", in ms from 1 ms and in s from 1 s. */
#define DURATION_SIZE 32
const char *text_duration(uint64_t ns, char buffer[DURATION_SIZE]);

/* "cat-812 [001]" */
void text_task(struct output *out, const struct task *task);
/* "name", or "name@address" where the name is not unique */
void text_function(struct output *out, const struct probe *probe);
/* "-2 ENOENT"; nothing for void */
void text_value(struct output *out, const struct call *call);
/* "(name=value, ...)" */
void text_args(FILE *file, const struct call *call);
void text_datum(FILE *file, const struct datum *datum);
/* "name(arguments) = value", leaving out what the call does not have */
void text_signature(struct output *out, const struct call *call);
/* "name+0xab/0xe0 [module]", then " at file:line" if that is known */
void text_frame(struct output *out, const struct frame *frame);
/* A frame as text_stack() has it, but for the last newline */
void text_frame_lines(struct output *out, const struct frame *frame);
/* A line for each frame and inlined function, starting " => " */
void text_stack(struct output *out, struct stack *stack);
/* The whole record: task, time, signature, duration, newline and stack */
void text_call(struct output *out, const struct call *call);
/* A paragraph for each stack: share, outcomes, histogram and frames */
void text_totals(struct output *out, const struct totals *totals);

#endif
