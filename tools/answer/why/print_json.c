// SPDX-License-Identifier: GPL-2.0
#include "format/json.h"
#include "print.h"

/* The members of a "return" object, with the whole stack that @node was entered on. */
static void print_members(FILE *file, const struct failure *failure, const struct node *node)
{
	struct call call = failure_call(failure, node);

	call.stack = node_whole_stack(node);
	json_call(file, &call);
	stack_free(call.stack);
}

static void print_return(FILE *file, const struct failure *failure, const struct node *node)
{
	fputs("{\"type\":\"return\"", file);
	print_members(file, failure, node);
	putc('}', file);
}

static void print_member(FILE *file, const char *key, const struct failure *failure,
			 const struct node *node)
{
	if (!node)
		return;
	fprintf(file, ",\"%s\":", key);
	print_return(file, failure, node);
}

static void print_flag(FILE *file, const char *key, bool set)
{
	if (set)
		fprintf(file, ",\"%s\":true", key);
}

static void print_link(FILE *file, const struct node *below)
{
	struct link link = below ? link_of(below) : (struct link){};

	fputs(",\"unprobed\":[", file);
	for (size_t i = 0; i < link.nr_unprobed; i++) {
		fputs(i ? "," : "", file);
		json_frame(file, &link.unprobed[i]);
	}
	putc(']', file);
	if (link.site) {
		fputs(",\"site\":", file);
		json_frame(file, link.site);
	}
	print_flag(file, "frames_missing", link.broken);
	print_flag(file, "tail_call", below && link_is_tail_call(&link));
}

static const struct node *fork_in(const struct cause *cause, const struct node *node)
{
	for (size_t i = 0; i < cause->nr_alternatives; i++)
		if (cause->alternatives[i].fork && cause->alternatives[i].fork->parent == node)
			return cause->alternatives[i].fork;
	return NULL;
}

/* It ends with the call that the object is about, unless the errno came from outside that. */
static void print_path(FILE *file, const struct failure *failure, const struct node *last)
{
	const struct node *below = NULL;

	for (const struct node *node = failure->cause.origin; node && below != last;
	     below = node, node = node->parent) {
		struct call call = failure_call(failure, node);

		fprintf(file, "%s{\"duration_ns\":%llu", below ? "," : ",\"path\":[",
			(unsigned long long)call.duration_ns);
		json_function(file, call.probe);
		json_args(file, &call);
		json_value(file, &call);
		print_link(file, below && !below->joined ? below : NULL);
		if (node->joined)
			joint_print_json(file, node_joint(failure->cause.tree, node));
		print_flag(file, "changed", outcome_changes(below, node));
		print_member(file, "alternative", failure, fork_in(&failure->cause, node));
		putc('}', file);
	}
	putc(']', file);
}

static void print_alternatives(FILE *file, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;

	fputs(",\"alternatives\":[", file);
	for (size_t i = 0; i < cause->nr_alternatives; i++) {
		fputs(i ? "," : "", file);
		print_return(file, failure, cause->alternatives[i].origin);
	}
	putc(']', file);
}

void strings_print_json(FILE *file, const char *key, const struct strings *strings)
{
	fprintf(file, ",\"%s\":[", key);
	for (size_t i = 0; i < strings->count; i++) {
		fputs(i ? "," : "", file);
		json_string(file, strings->items[i]);
	}
	putc(']', file);
}

static void print_side(FILE *file, const char *key, const struct side *side)
{
	fprintf(file, ",\"%s\":{\"value\":", key);
	json_number(file, ks_value_plain(side->bits, side->form));
	if (side->name)
		json_string_member(file, "name", side->name);
	putc('}', file);
}

static void print_string_or_null(FILE *file, const char *key, const char *string)
{
	if (string && *string)
		json_string_member(file, key, string);
	else
		fprintf(file, ",\"%s\":null", key);
}

static void print_statement(FILE *file, const struct statement *statement)
{
	fprintf(file, "{\"depth\":%u", statement->depth);
	print_string_or_null(file, "function", statement->place->frames->function);
	print_string_or_null(file, "text", statement->text);
	print_string_or_null(file, "op", statement->op);
	print_side(file, "left", &statement->left);
	print_side(file, "right", &statement->right);
	fputs(",\"check\":", file);
	json_frame(file, statement->place->frames);
	if (statement_may_be_merged(statement)) {
		fputs(",\"came_from\":", file);
		json_frame(file, statement->came_from->frames);
	}
	putc('}', file);
}

/* Two members, with no comma before the first. */
static void print_account(FILE *file, const struct account *account)
{
	fputs("\"check\":", file);
	json_frame(file, account_deciding(account)->place->frames);
	fputs(",\"tests\":[", file);
	for (size_t i = 0; i < account->count; i++) {
		fputs(i ? "," : "", file);
		print_statement(file, &account->statements[i]);
	}
	putc(']', file);
}

static void print_tests(FILE *file, const struct failure *failure)
{
	const struct explanation *explanation = &failure->explanation;

	if (explanation->nr_candidates == 1) {
		putc(',', file);
		print_account(file, explanation->candidates);
	} else if (explanation->nr_candidates) {
		for (size_t i = 0; i < explanation->nr_candidates; i++) {
			fputs(i ? "},{" : ",\"candidates\":[{", file);
			print_account(file, &explanation->candidates[i]);
		}
		fputs("}]", file);
	}
	if (failure->source.count)
		strings_print_json(file, "check_source", &failure->source);
	if (failure->second_run) {
		json_string_member(file, "rerun", rerun_names[failure->second_run->result]);
		print_flag(file, "settled", failure->second_run->settled);
		print_flag(file, "other_arguments", failure->second_run->other_arguments);
	}
}

void obstacles_print_json(FILE *file, const struct obstacles *first, const struct obstacles *second)
{
	struct obstacles all = obstacles_joined(first, second);

	fputs(",\"obstacles\":[", file);
	for (size_t i = 0; i < all.count; i++) {
		fprintf(file, "%s{\"kind\":\"%s\"", i ? "," : "", obstacle_kinds[all.items[i].kind]);
		json_string_member(file, "name", all.items[i].name);
		json_string_member(file, "text", all.items[i].text);
		putc('}', file);
	}
	putc(']', file);
	obstacles_free(&all);
}

/* What the program asked for and what came of it, which a "return" object does not always say. */
static void print_summary(FILE *file, const struct failure *failure)
{
	static const char *const forms[] = {
		[FAILED_CALL] = "call", [FAILED_SECCOMP] = "seccomp", [FAILED_FAULT] = "fault",
		[FAILED_SHORT] = "short_write", [FAILED_LATER] = "later", [FAILED_DROP] = "drop",
		[FAILED_UNBOUND] = "unbound",
	};
	char buffer[OUTCOME_NAME_SIZE];

	json_number_member(file, "count", failure->count);
	print_flag(file, "mixed", failure->mixed);
	json_string_member(file, "form", forms[failure->form]);
	if (*failure->call)
		json_string_member(file, "syscall", failure->call);
	if (failure->error)
		json_string_member(file, "error", outcome_name(failure->error, buffer));
}

void failure_print_json_brief(FILE *file, const struct failure *failure)
{
	fprintf(file, "{\"pid\":%u", failure->tree->task.pid);
	print_summary(file, failure);
	strings_print_json(file, "strings", &failure->names);
	json_string_member(file, "origin", failure->cause.origin->probe->function);
	putc('}', file);
}

void failure_print_json(const struct why_view *view, const struct failure *failure)
{
	const struct cause *cause = &failure->cause;
	bool is_inside = cause->failed->parent && (failure->hidden || failure->form != FAILED_CALL);
	const struct node *entry = is_inside ? tree_root(cause->tree) : cause->failed;
	FILE *file = view->out->file;

	fputs("{\"type\":\"why\"", file);
	print_summary(file, failure);
	print_members(file, failure, entry);
	print_member(file, "inside", failure, is_inside ? cause->failed : NULL);
	print_member(file, "origin", failure, cause->origin);
	print_member(file, "reason", failure, cause->reason);
	print_member(file, "reason_origin", failure, cause->reason_origin);
	print_member(file, "after", failure, cause->after);
	print_member(file, "reader", failure, cause->reader);
	passage_print_json(file, failure);
	print_alternatives(file, failure);
	print_tests(file, failure);
	strings_print_json(file, "messages", &failure->messages);
	obstacles_print_json(file, &failure->obstacles, NULL);
	print_path(file, failure, entry);
	print_flag(file, "proved", cause->reason ? cause->proved : failure->explanation.nr_candidates == 1);
	print_flag(file, "likely", !failure_is_routine(failure) ||
				   (view->story && view->story->ending->failure == failure));
	print_flag(file, "guessed", cause->guessed);
	json_number_member(file, "lost", cause->lost);
	json_number_member(file, "missed", view->losses->missed_callees);
	losses_print_json(view->losses, file);
	fputs("}\n", file);
}
