// SPDX-License-Identifier: GPL-2.0

#include <linux/time64.h>
#include <uapi/kretstack_errno.h>

#include "capture/args.h"
#include "print.h"

#define FRAME_TEXT_MAX	(KSYM_SYMBOL_LEN + sizeof(KS_FRAME_PREFIX))

static void print_stack(struct ks_buf *out, const struct ks_stack *stack)
{
	struct ks_name name;

	for (unsigned int i = 0; i < stack->nr; i++) {
		char *line = ks_buf_room(out, FRAME_TEXT_MAX);

		if (line)
			out->len += min(ks_stack_print_frame(line, FRAME_TEXT_MAX, stack, i, &name),
					FRAME_TEXT_MAX - 1);
	}
	ks_buf_printf(out, "%s\n", ks_stack_end_text(stack));
}

static void print_outcome(struct ks_buf *out, s32 outcome)
{
	const char *name = ks_outcome_name(outcome);

	if (name)
		ks_buf_printf(out, "%s", name);
	else
		ks_buf_printf(out, "E%d", outcome);
}

static void print_value(struct ks_buf *out, struct ks_value value)
{
	switch (value.form) {
	case KS_FORM_NONE:
		ks_buf_printf(out, "_");
		break;
	case KS_FORM_BOOL:
		ks_buf_printf(out, "%s", value.bits ? "true" : "false");
		break;
	case KS_FORM_SIGNED:
		ks_buf_printf(out, "%lld", (s64)value.bits);
		break;
	case KS_FORM_UNSIGNED:
		ks_buf_printf(out, "%llu", value.bits);
		break;
	case KS_FORM_POINTER:
		if (value.bits)
			ks_buf_printf(out, "%#llx", value.bits);
		else
			ks_buf_printf(out, "NULL");
		break;
	}
}

/* In folded stacks a semicolon would end the frame. */
static void print_text(struct ks_buf *out, const struct ks_rec_string *string, bool folded)
{
	const char *at = string->bytes, *end = at + string->length, *semicolon;

	ks_buf_printf(out, "\"");
	for (; folded && (semicolon = memchr(at, ';', end - at)); at = semicolon + 1) {
		ks_buf_escape(out, at, semicolon - at);
		ks_buf_printf(out, "\\x3b");
	}
	ks_buf_escape(out, at, end - at);
	ks_buf_printf(out, "\"%s", string->flags & KS_STRING_TRUNCATED ? "..." : "");
}

/* Gives the next field. */
static const void *print_field(struct ks_buf *out, const struct ks_site *site, unsigned int index,
			       const struct ks_rec_string *saved, bool folded)
{
	const struct ks_field *field = &site->plans.fetch->fields[index];
	unsigned int type = ks_fetch_type(&field->fetch, site->ret);
	u64 raw;

	ks_buf_printf(out, "%.*s=", field->name_len, field->name);
	if (saved->flags & KS_STRING_PENDING) {
		ks_buf_printf(out, "?");
	} else if (saved->flags & KS_STRING_FAULT) {
		ks_buf_printf(out, "%s", saved->flags & KS_STRING_NULL ? "NULL" : "<fault>");
	} else if (type == KS_TYPE_STR) {
		print_text(out, saved, folded);
	} else if (type >= KS_TYPE_BYTES) {
		for (unsigned int i = 0; i < saved->length; i++)
			ks_buf_printf(out, "%s%02x", i ? ":" : "", (u8)saved->bytes[i]);
	} else {
		memcpy(&raw, saved->bytes, sizeof(raw));
		print_value(out, ks_value_of(type, raw));
	}
	return (const void *)saved + ks_string_size(saved->length);
}

static unsigned int nr_fields(const struct ks_site *site)
{
	return site->plans.fetch ? site->plans.fetch->nr : 0;
}

static void print_args(struct ks_buf *out, const struct ks_site *site, const u64 *values)
{
	const struct ks_arg_types *args = &site->args;
	const struct ks_rec_string *string = (const void *)(values + args->nr);

	for (unsigned int i = 0; i < args->nr; i++) {
		ks_buf_printf(out, "%s", i ? ", " : "(");
		if (!ks_type_is_string(args->types[i])) {
			print_value(out, ks_value_of_argument(args->types[i], values[i]));
			continue;
		}
		if (string->flags & KS_STRING_FAULT)
			ks_buf_printf(out, "%s", values[i] ? "<fault>" : "NULL");
		else
			print_text(out, string, false);
		string = (const void *)string + ks_string_size(string->length);
	}
	for (unsigned int i = 0; i < nr_fields(site); i++) {
		ks_buf_printf(out, "%s", i || args->nr ? ", " : "(");
		string = print_field(out, site, i, string, false);
	}
	if (args->nr || nr_fields(site))
		ks_buf_printf(out, ")");
}

void ks_print_function(struct ks_buf *out, const struct ks_site *site)
{
	ks_buf_printf(out, "%s", site->function);
	if (site->flags & KS_PROBE_AMBIGUOUS)
		ks_buf_printf(out, "@%#lx", site->addr);
}

static void print_head(struct ks_buf *out, const struct ks_rec_task *task, u64 time_ns,
		       const struct ks_site *site, const void *args)
{
	bool indented = task->comm[0] == ' ';

	/* Only a frame's line starts with a space, so no task can pass for a frame. */
	if (indented)
		ks_buf_printf(out, "\\x20");
	ks_buf_escape(out, task->comm + indented, strnlen(task->comm, KS_COMM_LEN) - indented);
	ks_buf_printf(out, "-%u [%03u] %llu.%06llu: ", task->tid, task->cpu,
		      time_ns / NSEC_PER_SEC, time_ns % NSEC_PER_SEC / NSEC_PER_USEC);
	ks_print_function(out, site);
	print_args(out, site, args);
}

static void print_duration(struct ks_buf *out, u64 ns)
{
	ks_buf_printf(out, " (%llu.%03llu us)", ns / NSEC_PER_USEC, ns % NSEC_PER_USEC);
}

void ks_print_call(struct ks_buf *out, const struct ks_rec_call *call, const struct ks_site *site,
		   const struct ks_stack *stack)
{
	struct ks_value value = ks_value_of(site->ret, call->value);
	const void *args = call + 1;

	if (call->rec.flags & KS_CALL_NESTING)
		args += sizeof(struct ks_rec_nesting);

	print_head(out, &call->task, call->return_ns, site, args);
	if (value.form != KS_FORM_NONE) {
		ks_buf_printf(out, " = ");
		print_value(out, value);
	}
	if (value.outcome != KS_OUTCOME_OK && value.outcome != KS_OUTCOME_NULL) {
		ks_buf_printf(out, " ");
		print_outcome(out, value.outcome);
	}
	print_duration(out, call->return_ns - call->entry_ns);
	print_stack(out, stack);
}

void ks_print_open_call(struct ks_buf *out, const struct ks_rec_inflight *call, const void *args,
			const struct ks_site *site, const struct ks_stack *stack)
{
	print_head(out, &call->task, call->entry_ns, site, args);
	ks_buf_printf(out, " in flight");
	print_duration(out, call->age_ns);
	print_stack(out, stack);
}

/* A line of folded stacks, root first. The fields come before the root. */
void ks_print_total(struct ks_buf *out, const struct ks_total *sum,
		    const struct ks_site *site, const struct ks_stack *stack)
{
	const struct ks_rec_count *total = &sum->rec;
	const void *field = sum->fields;
	struct ks_name name;

	for (unsigned int i = 0; i < nr_fields(site); i++) {
		field = print_field(out, site, i, field, true);
		ks_buf_printf(out, ";");
	}
	if (stack->flags && stack->nr)
		ks_buf_printf(out, "%s;", ks_stack_end_text(stack) + strlen(KS_FRAME_PREFIX));

	for (int i = stack->nr - 1; i > 0; i--) {
		if (!ks_stack_name_frame(stack, i, &name))
			ks_buf_printf(out, "%#lx;", stack->frames[i]);
		else if (name.module)
			ks_buf_printf(out, "%s [%s];", name.function, name.module);
		else
			ks_buf_printf(out, "%s;", name.function);
	}

	ks_print_function(out, site);
	if (*site->module)
		ks_buf_printf(out, " [%s]", site->module);
	ks_buf_printf(out, ";");
	print_outcome(out, total->outcome);
	ks_buf_printf(out, " %llu\n", total->count);
}
