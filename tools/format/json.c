// SPDX-License-Identifier: GPL-2.0
/* One object a line. A library that builds a tree for each call could not keep up with a burst. */
#include <string.h>

#include "json.h"
#include "lib/escape.h"
#include "output.h"
#include "print.h"
#include "stream/datum.h"
#include "stream/link.h"

/* Returns false if a byte had to be replaced. */
static bool print_quoted(FILE *file, const char *bytes, size_t length)
{
	bool whole = true;
	size_t size;

	putc_unlocked('"', file);
	for (size_t at = 0; at < length; at += size) {
		uint32_t code;

		size = 1;
		if (bytes[at] >= ' ' && bytes[at] <= '~') {
			if (bytes[at] == '"' || bytes[at] == '\\')
				putc_unlocked('\\', file);
			putc_unlocked(bytes[at], file);
			continue;
		}
		size = utf8_decode(bytes + at, length - at, &code);
		if (!size) {
			print_string(file, "\\ufffd");
			whole = false;
			size = 1;
		} else if (is_harmless(code)) {
			fwrite_unlocked(bytes + at, 1, size, file);
		} else {
			fprintf(file, "\\u%04x", code);
		}
	}
	putc_unlocked('"', file);
	return whole;
}

void json_string(FILE *file, const char *string)
{
	print_quoted(file, string, strlen(string));
}

static void print_key(FILE *file, const char *key)
{
	print_string(file, ",\"");
	print_string(file, key);
	print_string(file, "\":");
}

static void print_quoted_hex(FILE *file, uint64_t number)
{
	putc_unlocked('"', file);
	print_hex(file, number);
	putc_unlocked('"', file);
}

void json_number_member(FILE *file, const char *key, uint64_t number)
{
	print_key(file, key);
	print_unsigned(file, number);
}

void json_string_member(FILE *file, const char *key, const char *string)
{
	print_key(file, key);
	json_string(file, string);
}

void json_strings_member(FILE *file, const char *key, const struct strings *strings)
{
	fprintf(file, ",\"%s\":[", key);
	for (size_t i = 0; i < strings->count; i++) {
		if (i)
			putc(',', file);
		json_string(file, strings->items[i]);
	}
	putc(']', file);
}

void json_hex_member(FILE *file, const char *key, uint64_t number)
{
	print_key(file, key);
	print_quoted_hex(file, number);
}

void json_task(FILE *file, const struct task *task)
{
	json_number_member(file, "cpu", task->cpu);
	json_number_member(file, "pid", task->pid);
	json_number_member(file, "tid", task->tid);
	json_string_member(file, "comm", task->comm);
	if (task->context != KS_CONTEXT_TASK)
		json_string_member(file, "context", context_name(task->context));
}

void json_function(FILE *file, const struct probe *probe)
{
	json_string_member(file, "function", probe->function);
	if (probe->module)
		json_string_member(file, "module", probe->module);
	if (probe->ambiguous)
		json_hex_member(file, "address", probe->address);
}

void json_number(FILE *file, struct ks_value value)
{
	if (value.form == KS_FORM_BOOL)
		print_string(file, value.bits ? "true" : "false");
	else if (value.form == KS_FORM_SIGNED)
		print_signed(file, (int64_t)value.bits);
	else if (value.form == KS_FORM_UNSIGNED)
		print_unsigned(file, value.bits);
	else if (value.form == KS_FORM_POINTER)
		print_quoted_hex(file, value.bits);
	else
		print_string(file, "null");
}

static void print_value(FILE *file, struct ks_value value, const char *enumerator)
{
	print_key(file, "value");
	json_number(file, value);
	if (enumerator)
		json_string_member(file, "enum", enumerator);
}

/* The bytes of a struct are given in hex, as a pointer is. */
static void print_typed(FILE *file, struct ks_value value, const struct parameter *parameter,
			enum ks_type type, uint64_t raw)
{
	if (is_aggregate(parameter, type))
		value.form = KS_FORM_POINTER;
	print_value(file, value, enumerator_name(parameter, type, raw));
}

static void print_text(FILE *file, const char *key, const struct argument *argument)
{
	print_key(file, key);
	if (argument->withheld) {
		fprintf(file, "null,\"withheld\":true,\"length\":%u%s", argument->length,
			argument->truncated ? ",\"truncated\":true" : "");
		return;
	}
	if (!argument->raw || argument->fault) {
		print_string(file, argument->raw ? "null,\"fault\":true" : "null");
		return;
	}
	if (!print_quoted(file, argument->bytes, argument->length)) {
		print_string(file, ",\"hex\":\"");
		for (size_t i = 0; i < argument->length; i++)
			fprintf(file, "%02x", (unsigned char)argument->bytes[i]);
		putc_unlocked('"', file);
	}
	if (argument->at_return)
		print_string(file, ",\"at_return\":true");
	if (argument->truncated)
		print_string(file, ",\"truncated\":true");
}

static void print_datum(FILE *file, const char *key, const struct datum *datum)
{
	if (datum->kind == DATUM_NUMBER)
		print_value(file, datum->number, datum_enumerator(datum));
	else if (datum->kind == DATUM_STRING)
		print_text(file, key, &datum->saved);
	else if (datum->kind == DATUM_TEXT)
		json_string_member(file, key, datum->text);
	else
		fprintf(file, ",\"%s\":null,\"%s\":true", key,
			datum->kind == DATUM_FAULT ? "fault" : "pending");
}

void json_datum(FILE *file, const struct datum *datum)
{
	print_datum(file, "value", datum);
}

static void print_fields(FILE *file, const struct call *call, const char *separator)
{
	struct datum datum;

	for (unsigned int i = 0; i < call->probe->nr_fields; i++) {
		if (call->probe->fields[i].argument >= 0)
			continue;
		print_string(file, separator);
		separator = ",";
		print_string(file, "{\"name\":");
		json_string(file, call->probe->fields[i].name);
		call_field(call, i, &datum);
		json_datum(file, &datum);
		putc_unlocked('}', file);
	}
}

void json_args(FILE *file, const struct call *call)
{
	const char *separator = "";
	struct datum meaning;

	if (!probe_has_args(call->probe))
		return;
	print_string(file, ",\"args\":[");
	for (unsigned int i = 0; i < call->probe->nr_args; i++) {
		const struct parameter *parameter = probe_parameter(call->probe, i);
		const struct argument *argument = &call->args[i];
		enum ks_type type = call->probe->args[i];

		if (type == KS_TYPE_VOID)
			continue;
		print_string(file, separator);
		separator = ",";
		print_string(file, "{\"name\":");
		if (parameter && parameter->name)
			json_string(file, parameter->name);
		else
			fprintf(file, "\"arg%u\"", i + 1);
		if (argument->bytes)
			print_text(file, "value", argument);
		else
			print_typed(file, argument_value(type, argument->raw), parameter, type,
				    argument->raw);
		if (!argument->bytes && call_meaning(call, i, &meaning))
			print_datum(file, "text", &meaning);
		putc_unlocked('}', file);
	}
	print_fields(file, call, separator);
	putc_unlocked(']', file);
}

void json_value(FILE *file, const struct call *call)
{
	const struct probe *probe = call->probe;
	const struct parameter *ret = probe->prototype ? &probe->prototype->ret : NULL;
	char buffer[OUTCOME_NAME_SIZE];

	print_typed(file, call->value, ret, probe->ret, call->raw);
	json_hex_member(file, "raw", call->raw);
	json_string_member(file, "outcome", outcome_name(call->value.outcome, buffer));
}

static void print_place(FILE *file, const char *source, unsigned int line)
{
	if (!source)
		return;
	json_string_member(file, "file", source);
	json_number_member(file, "line", line);
}

void json_frame(FILE *file, const struct frame *frame)
{
	frame_shown(frame);
	print_string(file, "{\"function\":");
	if (frame->function) {
		json_string(file, frame->function);
		if (!frame->anywhere)
			json_number_member(file, "offset", frame->offset);
	} else {
		print_string(file, "null");
		json_hex_member(file, "address", frame->address);
	}
	if (frame->module)
		json_string_member(file, "module", frame->module);
	if (frame->user)
		print_string(file, ",\"user\":true");
	if (frame->user && frame->function && !frame->anywhere)
		json_hex_member(file, "address", frame->address);
	if (frame->build_id)
		json_string_member(file, "build_id", frame->build_id);
	print_place(file, frame->file, frame->line);
	for (size_t i = 0; i < frame->nr_inlined; i++) {
		print_string(file, i ? ",{\"function\":" : ",\"inlined\":[{\"function\":");
		json_string(file, frame->inlined[i].function);
		print_place(file, frame->inlined[i].file, frame->inlined[i].line);
		putc_unlocked('}', file);
	}
	print_string(file, frame->nr_inlined ? "]}" : "}");
}

static void render_stack(FILE *file, const struct stack *stack)
{
	print_string(file, ",\"stack\":[");
	for (size_t i = 0; i < stack->nr_frames; i++) {
		if (i)
			putc_unlocked(',', file);
		json_frame(file, &stack->frames[i]);
	}
	putc_unlocked(']', file);
	if (stack->truncated)
		print_string(file, ",\"truncated\":true");
	if (stack->incomplete)
		print_string(file, ",\"incomplete\":true");
}

void json_stack(FILE *file, struct stack *stack)
{
	bool is_new = !stack->json.bytes;

	if (is_new) {
		FILE *memory = rendering_open(&stack->json);

		render_stack(memory, stack);
		rendering_close(memory);
	}
	rendering_print(file, &stack->json, is_new);
}

void json_call(FILE *file, const struct call *call)
{
	json_number_member(file, "time_ns", call->return_ns);
	json_task(file, &call->task);
	json_function(file, call->probe);
	json_args(file, call);
	json_value(file, call);
	json_number_member(file, "duration_ns", call->duration_ns);
	json_stack(file, call->stack);
}

void json_waker(FILE *file, const struct node *node)
{
	const struct ks_rec_link *link = node_link(node);
	struct task task;

	if (!link)
		return;
	task = link_task(link);
	fprintf(file, ",\"waker\":{\"time_ns\":%llu", (unsigned long long)link->from_ns);
	json_task(file, &task);
	json_stack(file, node->stack);
	putc_unlocked('}', file);
}

static void print_host(struct output *out, const struct host *host)
{
	if (out->settings.name_hosts)
		json_string_member(out->file, "host", host->name);
}

static void write_call(struct output *out, const struct call *call, const struct host *host)
{
	print_string(out->file, "{\"type\":\"return\"");
	print_host(out, host);
	json_call(out->file, call);
	print_string(out->file, "}\n");
}

static void print_histogram(FILE *file, const struct count *count)
{
	const char *separator = "";

	print_string(file, ",\"histogram\":[");
	for (size_t i = 0; i < KS_HIST_BUCKETS; i++) {
		if (!count->hist[i])
			continue;
		fprintf(file, "%s{\"min_ns\":%llu", separator, i ? 1ULL << (i - 1) : 0);
		json_number_member(file, "count", count->hist[i]);
		putc_unlocked('}', file);
		separator = ",";
	}
	putc_unlocked(']', file);
}

static void write_count(struct output *out, const struct count *count, const struct split *split)
{
	char buffer[OUTCOME_NAME_SIZE];
	FILE *file = out->file;

	print_string(file, "{\"type\":\"count\"");
	if (out->snapshot_ns)
		json_number_member(file, "time_ns", out->snapshot_ns);
	json_function(file, count->probe);
	for (size_t i = 0; i < split_size(split); i++)
		fprintf(file, "%s%s%s", i ? "," : ",\"by\":[", split->labels[i].json,
			i + 1 == split->count ? "]" : "");
	json_string_member(file, "outcome", outcome_name(count->outcome, buffer));
	json_number_member(file, "count", count->count);
	json_number_member(file, "total_ns", count->total_ns);
	json_number_member(file, "self_ns", count->self_ns);
	json_number_member(file, "max_ns", count->max_ns);
	print_histogram(file, count);
	json_stack(file, count->stack);
	print_string(file, "}\n");
}

static void write_totals(struct output *out, const struct totals *totals)
{
	for (size_t i = 0; i < totals->nr_paths; i++) {
		const struct path *path = totals_path(totals, i);

		for (size_t at = 0; at < path->nr_tallies; at++)
			write_count(out, &path->tallies[at].sum, path->split);
	}
}

static void write_stats(struct output *out, const struct stats *stats, const struct host *host)
{
	FILE *file = out->file;

	print_string(file, "{\"type\":\"stats\"");
	print_host(out, host);
	json_string_member(file, "function", stats->spec);
	json_number_member(file, "calls", stats->calls);
	json_number_member(file, "recorded", stats->recorded);
	json_number_member(file, "filtered", stats->filtered);
	json_number_member(file, "dropped", stats->dropped);
	if (stats->dropped_memory) {
		json_number_member(file, "dropped_memory", stats->dropped_memory);
		json_string_member(file, "remedy", DROPS_REMEDY);
	}
	json_number_member(file, "unreturned", stats->unreturned);
	json_number_member(file, "nmissed", stats->nmissed);
	json_number_member(file, "missed_pool", stats->missed_pool);
	json_number_member(file, "missed_depth", stats->missed_depth);
	json_number_member(file, "missed_nested", stats->missed_nested);
	json_string_member(file, "state", state_name(stats->state));
	if (*stats->reason)
		json_string_member(file, "reason", stats->reason);
	if (stats->unwind_mismatch)
		json_number_member(file, "unwind_mismatch", stats->unwind_mismatch);
	print_string(file, "}\n");
}

static void write_blind(struct output *out, const struct host *host, const char *reason)
{
	print_string(out->file, "{\"type\":\"blind\"");
	print_host(out, host);
	json_string_member(out->file, "reason", reason);
	print_string(out->file, "}\n");
}

void json_flaw(FILE *file, const struct flaw *flaw)
{
	print_string(file, "{\"type\":\"incomplete\"");
	json_string_member(file, "host", flaw->host.name);
	json_string_member(file, "file", flaw->file);
	json_string_member(file, "reason", flaw->reason);
	json_string_member(file, "message", flaw->message);
	json_number_member(file, "calls", flaw->calls);
	json_number_member(file, "lost", flaw->lost);
	putc_unlocked('}', file);
}

static void write_flaws(struct output *out)
{
	for (size_t i = 0; i < out->flaws.count; i++) {
		json_flaw(out->file, &out->flaws.items[i]);
		putc_unlocked('\n', out->file);
	}
}

const struct format format_json = {
	.name = "json",
	.call = write_call,
	.totals = write_totals,
	.stats = write_stats,
	.blind = write_blind,
	.end = write_flaws,
};
