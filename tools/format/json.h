/* SPDX-License-Identifier: GPL-2.0 */
/* The pieces of JSON output. It is always valid UTF-8. */
#ifndef KRETSTACK_FORMAT_JSON_H
#define KRETSTACK_FORMAT_JSON_H

#include <stdio.h>

#include "stream/model.h"

struct datum;
struct flaw;
struct node;
struct strings;

/* With its quotes. Bytes that are not UTF-8 become U+FFFD. */
void json_string(FILE *file, const char *string);
/* A number; true or false; a pointer as a string in hex; or null if it has no form. */
void json_number(FILE *file, struct ks_value value);
/* An element of "stack". */
void json_frame(FILE *file, const struct frame *frame);
/* A whole "incomplete" object. */
void json_flaw(FILE *file, const struct flaw *flaw);

/*
 * The rest write members of an object that has some already, each after a comma:
 *
 *	fputs("{\"type\":\"why\"", file);
 *	json_call(file, call);
 *	fputs("}\n", file);
 */
void json_number_member(FILE *file, const char *key, uint64_t number);
void json_string_member(FILE *file, const char *key, const char *string);
void json_strings_member(FILE *file, const char *key, const struct strings *strings);
/* As a string in hex, since JSON's readers round large numbers. */
void json_hex_member(FILE *file, const char *key, uint64_t number);

/* cpu, pid, tid, comm; context outside a task */
/* Nothing unless @node, which may be NULL, says who woke its task. */
void json_waker(FILE *file, const struct node *node);
void json_task(FILE *file, const struct task *task);
/* function; module in one; address where the name is not unique */
void json_function(FILE *file, const struct probe *probe);
/* args, if any were saved */
void json_args(FILE *file, const struct call *call);
/* "value" and whatever goes with it. */
void json_datum(FILE *file, const struct datum *datum);
/* value, raw, outcome; enum where the value has a name */
void json_value(FILE *file, const struct call *call);
/* stack; truncated or incomplete for such a one */
void json_stack(FILE *file, struct stack *stack);
/* All of a "return" object but its type. */
void json_call(FILE *file, const struct call *call);

#endif
