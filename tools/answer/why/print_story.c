// SPDX-License-Identifier: GPL-2.0
/* An ending as text and as JSON. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "format/json.h"
#include "format/text.h"
#include "lib/escape.h"
#include "print.h"
#include "signal_words.h"

static const char *const kinds[NR_ENDING_KINDS] = {
	[ENDING_SUCCESS] = "success", [ENDING_STATUS] = "status", [ENDING_SIGNAL] = "signal",
	[ENDING_SECCOMP] = "seccomp", [ENDING_STUCK] = "stuck",
};

static const char *const certainties[] = {
	[CAUSE_UNKNOWN] = "unknown", [CAUSE_PROBABLE] = "probable", [CAUSE_SURE] = "sure",
};

static const char *const ties[NR_TIES] = {
	[TIE_LAST_REFUSAL] = "last_refusal", [TIE_LAST_ACT] = "last_act", [TIE_BASE_NAME] = "base_name",
	[TIE_WAIT] = "wait", [TIE_NAME] = "name", [TIE_ERRNO] = "errno", [TIE_REPORT] = "report",
};

/* What only seccomp or a mapping's rights refuse has no origin to tell of. */
static bool says_more_than(const struct failure *failure, const struct ending *ending)
{
	return failure && ending->kind != ENDING_SECCOMP &&
	       (failure->form != FAILED_FAULT || failure->error || failure->cause.origin->probe->ret != KS_TYPE_VOID);
}

void story_print_cause(const struct why_view *view, const struct failure *failure)
{
	const struct story *story = view->story;
	struct output *out = &view->page->out;

	if (story->ending->certainty != CAUSE_SURE) {
		text_style(out, STYLE_BAD);
		fputs(story->ending->certainty ? "probably:" : "the cause is not known:", out->file);
		text_style(out, STYLE_PLAIN);
		putc(' ', out->file);
	}
	if (story->headline)
		escape_controls(out->file, story->headline);
	if (says_more_than(failure, story->ending)) {
		fputs(story->headline ? ": " : "", out->file);
		failure_print_heading(out, failure);
	}
	putc('\n', out->file);
}

static void print_line(struct output *out, const char *before, const char *text)
{
	if (!text)
		return;
	fputs(before, out->file);
	escape_controls(out->file, text);
	putc('\n', out->file);
}

void story_print_course(const struct why_view *view)
{
	page_begin(view->page, PART_PROCESS);
	print_line(&view->page->out, "  ", view->story->course);
	page_begin(view->page, PART_DOUBTS);
	print_line(&view->page->out, "  it is not sure, as ", view->story->doubt);
}

void story_print_text(const struct why_view *view)
{
	const struct story *story = view->story;
	const struct call *call = story->ending->kind == ENDING_STUCK ? story->ending->wait.call : NULL;
	struct output *out = &view->page->out;

	page_begin(view->page, PART_CAUSE);
	losses_print_doubt(view->losses, out);
	story_print_cause(view, NULL);
	obstacles_print_text(view, &story->obstacles, NULL);
	if (story->blockers)
		blockers_print_text(out, story->blockers);
	messages_print_text(view, NULL, story->log);
	story_print_course(view);

	page_begin(view->page, PART_CALL);
	if (call) {
		fputs("the call, by ", out->file);
		text_task(out, &call->task);
		fputs(": ", out->file);
		text_name(out->file, wrapped_syscall(call->probe->function) ?: call->probe->function);
		text_args(out->file, call);
		putc('\n', out->file);
	} else if (story->stack) {
		fputs("the signal was sent ", out->file);
		if (story->ending->signal->sender.context == KS_CONTEXT_TASK) {
			fputs("in ", out->file);
			text_task(out, &story->ending->signal->sender);
		} else {
			fputs("by an interrupt", out->file);
		}
		fputs(":\n", out->file);
	}
	page_begin(view->page, PART_STACK);
	for (size_t i = 0; story->stack && i < story->stack->nr_frames; i++) {
		text_frame_lines(out, &story->stack->frames[i]);
		putc('\n', out->file);
	}
}

static void print_process(FILE *file, const struct process *process)
{
	fprintf(file, "{\"pid\":%u", process->task.pid);
	json_string_member(file, "comm", process->task.comm);
	if (process->ended_ns)
		json_number_member(file, "status", process_status(process));
	if (process->ended_ns && WIFSIGNALED(process->status))
		fputs(",\"killed\":true", file);
	putc('}', file);
}

static void print_signal(FILE *file, const struct signal_sent *signal)
{
	char *name = signal_name(signal->about.number);
	const char *call = stack_syscall(signal->stack);

	fprintf(file, ",\"signal\":{\"number\":%u,\"code\":%d", signal->about.number, signal->about.code);
	json_string_member(file, "name", name);
	if (signal->about.address || signal->about.stack_top)
		json_hex_member(file, "address", signal->about.address);
	fprintf(file, ",\"sender\":{\"time_ns\":%llu", (unsigned long long)signal->time_ns);
	json_task(file, &signal->sender);
	if (call)
		json_string_member(file, "syscall", call);
	if (signal->stack)
		json_stack(file, signal->stack);
	fputs("}}", file);
	free(name);
}

static void print_wait(FILE *file, const struct wait *wait, const struct blockers *blockers)
{
	struct stack *stack = wait_stack(wait);

	fprintf(file, ",\"wait\":{\"duration_ns\":%llu", (unsigned long long)wait->duration_ns);
	json_task(file, &wait->call->task);
	json_function(file, wait->call->probe);
	json_args(file, wait->call);
	if (stack)
		json_stack(file, stack);
	if (blockers)
		blockers_print_json(file, blockers);
	putc('}', file);
	stack_free(stack);
}

void story_print_json(const struct why_view *view, const char *first_line, struct failure **candidates)
{
	const struct story *story = view->story;
	const struct ending *ending = story->ending;
	FILE *file = view->out->file;

	fputs("{\"type\":\"ending\"", file);
	json_string_member(file, "kind", kinds[ending->kind]);
	json_string_member(file, "certainty", certainties[ending->certainty]);
	json_string_member(file, "text", first_line);
	if (ending->tie)
		json_string_member(file, "tie", ties[ending->tie]);
	if (story->doubt)
		json_string_member(file, "doubt", story->doubt);
	for (size_t i = 0; i < ending->nr_trail; i++) {
		fputs(i ? "," : ",\"processes\":[", file);
		print_process(file, ending->trail[i]);
	}
	putc(']', file);
	if (ending->signal)
		print_signal(file, ending->signal);
	if (ending->wait.call)
		print_wait(file, &ending->wait, story->blockers);
	obstacles_print_json(file, &story->obstacles, ending->failure ? &ending->failure->obstacles : NULL);
	strings_print_json(file, "messages", story->log);
	fputs(",\"candidates\":[", file);
	for (struct failure **failure = candidates; *failure; failure++) {
		fputs(failure == candidates ? "" : ",", file);
		failure_print_json_brief(file, *failure);
	}
	putc(']', file);
	losses_print_json(view->losses, file);
	fputs("}\n", file);
}
