// SPDX-License-Identifier: GPL-2.0
/* The format for people. docs/tool.md lists how it differs from the module's trace file. */
#include <inttypes.h>
#include <string.h>

#include "lib/escape.h"
#include "print.h"
#include "stream/datum.h"
#include "text.h"

/* Room for a name and id of the usual length; a longer one widens the column. */
#define TASK_WIDTH 16

void text_style(struct output *out, enum style style)
{
	static const char *const codes[] = {
		[STYLE_PLAIN] = "\033[0m", [STYLE_BOLD] = "\033[1m", [STYLE_DIM] = "\033[2m",
		[STYLE_GOOD] = "\033[32m", [STYLE_BAD] = "\033[1;31m", [STYLE_NAME] = "\033[36m",
	};

	if (out->color)
		print_string(out->file, codes[style]);
}

size_t text_escape(FILE *file, const char *bytes, size_t length)
{
	return escape_bytes(file, bytes, length, "\\\"");
}

size_t text_name(FILE *file, const char *string)
{
	return text_escape(file, string, strlen(string));
}

const char *text_duration(uint64_t ns, char buffer[DURATION_SIZE])
{
	const char *unit = ns < NS_PER_MS ? "us" : ns < NS_PER_S ? "ms" : "s";
	uint64_t thousandths = ns / (ns < NS_PER_MS ? 1 : ns < NS_PER_S ? NS_PER_US : NS_PER_MS);

	snprintf(buffer, DURATION_SIZE, "%" PRIu64 ".%03" PRIu64 " %s", thousandths / 1000,
		 thousandths % 1000, unit);
	return buffer;
}

void text_task(struct output *out, const struct task *task)
{
	bool indented = task->comm[0] == ' ';
	/* Only a frame's line starts with a space, so no task can pass for a frame. */
	int width = indented ? fprintf(out->file, "\\x20") : 0;

	width += (int)text_name(out->file, task->comm + indented) + 1;
	putc_unlocked('-', out->file);
	width += (int)print_unsigned(out->file, task->tid);
	if (out->terminal) {
		if (out->task_width < width || out->task_width < TASK_WIDTH)
			out->task_width = width > TASK_WIDTH ? width : TASK_WIDTH;
		fprintf(out->file, "%*s", out->task_width - width, "");
	}
	print_string(out->file, " [");
	print_padded(out->file, task->cpu, 3);
	putc_unlocked(']', out->file);
}

void text_function(struct output *out, const struct probe *probe)
{
	text_style(out, STYLE_BOLD);
	text_name(out->file, probe->function);
	text_style(out, STYLE_PLAIN);
	if (probe->ambiguous)
		fprintf(out->file, "@%" PRIx64, probe->address);
}

static void print_value(FILE *file, struct ks_value value, const char *enumerator)
{
	char buffer[OUTCOME_NAME_SIZE];

	if (enumerator)
		text_name(file, enumerator);
	else if (value.form == KS_FORM_BOOL)
		print_string(file, value.bits ? "true" : "false");
	else if (value.form == KS_FORM_SIGNED)
		print_signed(file, (int64_t)value.bits);
	else if (value.form == KS_FORM_UNSIGNED)
		print_unsigned(file, value.bits);
	else if (value.bits)
		print_hex(file, value.bits);
	else
		print_string(file, "NULL");

	/* An enum's own name for -1 says more than EPERM would. */
	if (!enumerator && value.outcome != KS_OUTCOME_OK && value.outcome != KS_OUTCOME_NULL) {
		putc_unlocked(' ', file);
		print_string(file, outcome_name(value.outcome, buffer));
	}
}

static void print_typed(FILE *file, struct ks_value value, const struct parameter *parameter,
			enum ks_type type, uint64_t raw)
{
	if (is_aggregate(parameter, type))
		fprintf(file, "{0x%" PRIx64 "}", (uint64_t)value.bits);
	else
		print_value(file, value, enumerator_name(parameter, type, raw));
}

void text_value(struct output *out, const struct call *call)
{
	const struct probe *probe = call->probe;
	const struct parameter *ret = probe->prototype ? &probe->prototype->ret : NULL;

	if (call->value.form == KS_FORM_NONE)
		return;
	text_style(out, call->value.outcome == KS_OUTCOME_OK ? STYLE_GOOD : STYLE_BAD);
	print_typed(out->file, call->value, ret, probe->ret, call->raw);
	text_style(out, STYLE_PLAIN);
}

static void print_text(FILE *file, const struct argument *argument)
{
	if (!argument->raw) {
		print_string(file, "NULL");
	} else if (argument->withheld) {
		fprintf(file, "<%u%s byte%s withheld>", argument->length,
			argument->truncated ? " or more" : "", plural(argument->length));
	} else if (argument->fault) {
		print_string(file, "<fault>");
	} else {
		putc_unlocked('"', file);
		text_escape(file, argument->bytes, argument->length);
		print_string(file, argument->truncated ? "\"..." : "\"");
	}
}

void text_datum(FILE *file, const struct datum *datum)
{
	if (datum->kind == DATUM_NUMBER && datum->number.form == KS_FORM_NONE)
		print_string(file, "void");
	else if (datum->kind == DATUM_NUMBER)
		print_value(file, datum->number, datum_enumerator(datum));
	else if (datum->kind == DATUM_STRING)
		print_text(file, &datum->saved);
	else if (datum->kind == DATUM_TEXT)
		text_name(file, datum->text);
	else
		print_string(file, datum->kind == DATUM_FAULT ? "<fault>" : "?");
}

static void print_fields(FILE *file, const struct call *call, const char *separator)
{
	struct datum datum;

	for (unsigned int i = 0; i < call->probe->nr_fields; i++) {
		if (call->probe->fields[i].argument >= 0)
			continue;
		print_string(file, separator);
		separator = ", ";
		text_name(file, call->probe->fields[i].name);
		putc_unlocked('=', file);
		call_field(call, i, &datum);
		text_datum(file, &datum);
	}
}

void text_args(FILE *file, const struct call *call)
{
	const char *separator = "";
	struct datum meaning;

	putc_unlocked('(', file);
	for (unsigned int i = 0; i < call->probe->nr_args; i++) {
		const struct parameter *parameter = probe_parameter(call->probe, i);
		const struct argument *argument = &call->args[i];
		enum ks_type type = call->probe->args[i];

		if (type == KS_TYPE_VOID)
			continue;
		print_string(file, separator);
		separator = ", ";
		if (parameter && parameter->name) {
			text_name(file, parameter->name);
			putc_unlocked('=', file);
		}
		if (argument->bytes)
			print_text(file, argument);
		else if (call_meaning(call, i, &meaning))
			text_datum(file, &meaning);
		else
			print_typed(file, argument_value(type, argument->raw), parameter, type,
				    argument->raw);
	}
	if (call->probe->nr_args && call->probe->prototype && call->probe->prototype->more_args) {
		print_string(file, *separator ? ", ..." : "...");
		separator = ", ";
	}
	print_fields(file, call, separator);
	putc_unlocked(')', file);
}

/* A function that has a result in the source, but no register that can be read for it. */
static bool has_unknown_result(const struct probe *probe)
{
	const struct parameter *ret = probe->prototype ? &probe->prototype->ret : NULL;

	return ret && ret->type == KS_TYPE_VOID && ret->declared && strcmp(ret->declared, "void") != 0;
}

void text_signature(struct output *out, const struct call *call)
{
	text_function(out, call->probe);
	if (probe_has_args(call->probe))
		text_args(out->file, call);
	if (call->value.form != KS_FORM_NONE) {
		print_string(out->file, " = ");
		text_value(out, call);
	} else if (call->returned && has_unknown_result(call->probe)) {
		print_string(out->file, " = ?");
	}
}

static void print_place(struct output *out, const char *file, unsigned int line)
{
	if (!file)
		return;
	print_string(out->file, " at ");
	text_name(out->file, file);
	fprintf(out->file, ":%u", line);
}

void text_frame(struct output *out, const struct frame *frame)
{
	frame_shown(frame);
	if (frame->function)
		text_name(out->file, frame->function);
	else
		print_hex(out->file, frame->address);
	if (frame->function && frame->offset) {
		text_style(out, STYLE_DIM);
		fprintf(out->file, "+0x%x/0x%x", frame->offset, frame->size);
		text_style(out, STYLE_PLAIN);
	}
	if (frame->module) {
		print_string(out->file, " [");
		text_style(out, STYLE_NAME);
		text_name(out->file, frame->module);
		text_style(out, STYLE_PLAIN);
		putc_unlocked(']', out->file);
	}
	print_place(out, frame->file, frame->line);
}

void text_frame_lines(struct output *out, const struct frame *frame)
{
	for (size_t i = 0; i < frame->nr_inlined; i++) {
		print_string(out->file, " => ");
		text_name(out->file, frame->inlined[i].function);
		print_string(out->file, " (inlined)");
		print_place(out, frame->inlined[i].file, frame->inlined[i].line);
		putc_unlocked('\n', out->file);
	}
	print_string(out->file, " => ");
	text_frame(out, frame);
}

static void render_stack(struct output *out, const struct stack *stack)
{
	for (size_t i = 0; i < stack->nr_frames; i++) {
		text_frame_lines(out, &stack->frames[i]);
		putc_unlocked('\n', out->file);
	}
	if (stack->truncated)
		print_string(out->file, " => <truncated>\n");
	if (stack->incomplete)
		print_string(out->file, " => <incomplete>\n");
}

void text_stack(struct output *out, struct stack *stack)
{
	bool is_new = !stack->text.bytes;

	if (is_new) {
		struct output memory = { .file = rendering_open(&stack->text),
					 .color = out->color };

		render_stack(&memory, stack);
		rendering_close(memory.file);
	}
	rendering_print(out->file, &stack->text, is_new);
}

void text_call(struct output *out, const struct call *call)
{
	FILE *file = out->file;

	text_task(out, &call->task);
	putc_unlocked(' ', file);
	text_style(out, STYLE_DIM);
	print_unsigned(file, call->return_ns / NS_PER_S);
	putc_unlocked('.', file);
	print_padded(file, call->return_ns % NS_PER_S / NS_PER_US, 6);
	text_style(out, STYLE_PLAIN);
	print_string(file, ": ");
	text_signature(out, call);
	print_string(file, " (");
	print_unsigned(file, call->duration_ns / NS_PER_US);
	putc_unlocked('.', file);
	print_padded(file, call->duration_ns % NS_PER_US, 3);
	print_string(file, " us)\n");
	text_stack(out, call->stack);
}

static void write_call(struct output *out, const struct call *call, const struct host *host)
{
	if (out->settings.name_hosts) {
		/* With its spaces, a host could pass for a frame. */
		escape_bytes(out->file, host->name, strlen(host->name), "\\ ");
		print_string(out->file, ": ");
	}
	text_call(out, call);
}

const struct format format_text = {
	.name = "text",
	.call = write_call,
	.totals = text_totals,
};
