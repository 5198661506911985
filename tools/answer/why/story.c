// SPDX-License-Identifier: GPL-2.0
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "format/print.h"
#include "format/text.h"
#include "live/child.h"
#include "signal_words.h"
#include "story.h"

/* Longer trails are told by their ends. */
#define TRAIL_TOLD 4

static const char *const tie_words[NR_TIES] = {
	[TIE_LAST_REFUSAL] = "changed nothing after that, and ",
	[TIE_WAIT] = "waited for the answer, and ",
	[TIE_LAST_ACT] = "did no more work after that, and ",
	[TIE_BASE_NAME] = "printed that name, and ",
	[TIE_NAME] = "printed that path, and ",
	[TIE_ERRNO] = "printed that error, and ",
	[TIE_REPORT] = "reported that, and ",
};

static void put_process(FILE *file, const struct process *process)
{
	if (process->task.pid && *process->task.comm)
		fprintf(file, "%s-%u", process->task.comm, process->task.pid);
	else
		fputs("the command", file);
}

static void put_and_free(FILE *file, char *text)
{
	fputs(text, file);
	free(text);
}

static void put_end(FILE *file, const struct process *process)
{
	if (WIFSIGNALED(process->status)) {
		fputs("was killed by ", file);
		put_and_free(file, signal_name(WTERMSIG(process->status)));
	} else {
		fprintf(file, "exited with status %d", process_status(process));
	}
}

/* "openat(2) for 5.0 s, in request_wait_answer [fuse]" */
static void put_wait(FILE *file, const struct wait *wait)
{
	const char *call = wrapped_syscall(wait->call->probe->function);
	struct stack *stack = wait_stack(wait);
	const struct frame *top = stack && stack->nr_frames ? stack->frames : NULL;
	char buffer[DURATION_SIZE];

	if (call)
		fprintf(file, "%s%s(2)", syscall_is_32_bit(wait->call->probe->function) ? "32-bit " : "", call);
	else
		fputs(strstr(wait->call->probe->function, "seccomp") ? "seccomp" : "a page fault", file);
	fprintf(file, " for %s", text_duration(wait->duration_ns, buffer));
	if (top && top->function && !wrapped_syscall(top->function)) {
		fprintf(file, ", in %s", top->function);
		if (top->module)
			fprintf(file, " [%s]", top->module);
	}
	stack_free(stack);
}

static bool stops(uint32_t signal)
{
	return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

static void put_stuck(FILE *file, const struct ending *ending, const struct history *history)
{
	const struct process *process = ending_process(ending);
	const struct signal_sent *last = last_signal(process);

	put_process(file, process);
	if (ending->wait.call) {
		fputs(" was stuck in ", file);
		put_wait(file, &ending->wait);
	} else if (last && stops(last->about.number)) {
		fprintf(file, " was in no system call, and %s-%u had stopped it with ", last->sender.comm,
			last->sender.pid);
		put_and_free(file, signal_name(last->about.number));
	} else {
		fputs(" had not ended, but was waiting in no system call", file);
	}

	if (ending->signal) {
		fprintf(file, ", when %s-%u sent ", ending->signal->sender.comm, ending->signal->sender.pid);
		put_and_free(file, signal_name(ending->signal->about.number));
	} else {
		fputs(history->interrupted_ns ? ", when it was interrupted" : ", when tracing ended", file);
	}
}

static void put_signal(FILE *file, struct story *story)
{
	const struct ending *ending = story->ending;
	const struct process *process = ending_process(ending);
	uint32_t number = ending->signal ? ending->signal->about.number : (uint32_t)WTERMSIG(process->status);
	bool died_of_it = WIFSIGNALED(process->status) && (uint32_t)WTERMSIG(process->status) == number;

	put_process(file, process);
	fputs(died_of_it ? " was killed by " : " ended after it caught ", file);
	put_and_free(file, signal_name(number));
	if (!ending->signal)
		fputs(", whose sending was not seen", file);
	else if (!ending->failure || ending->failure->form != FAILED_FAULT || number != SIGBUS)
		put_and_free(file, signal_origin(ending, story->log, &story->obstacles));
}

static void put_seccomp(FILE *file, struct story *story)
{
	const struct ending *ending = story->ending;
	const struct process *process = ending_process(ending);

	put_process(file, process);
	fputs(" was killed by seccomp, for calling ", file);
	put_and_free(file, seccomp_syscall(process->killed_call));
	fputs("(2)", file);
	if (!ending->failure)
		obstacles_add_seccomp(&story->obstacles, process->killed_call, NULL, &process->installers);
}

static void put_unexplained_status(FILE *file, const struct ending *ending, const struct history *history)
{
	const struct process *process = ending_process(ending);
	int status = process_status(process);

	put_process(file, process);
	/* Such a recording has only the status that a shell would give. */
	if (history->is_one_process)
		fprintf(file, " ended with status %d", status);
	else
		fprintf(file, " chose to exit with status %d%s", status,
			status > SIGNAL_STATUS && status < SIGNAL_STATUS + NSIG ? " (it was not killed)" : "");
	fputs(", and no failure in the kernel is tied to that", file);
}

static void put_headline(FILE *file, struct story *story, const struct history *history)
{
	const struct ending *ending = story->ending;

	if (ending->kind == ENDING_SUCCESS && !ending->failure)
		fputs("the command succeeded, and nothing failed in the kernel that seems to matter", file);
	else if (ending->kind == ENDING_SUCCESS && (!ending->failure->hidden || ending->failure->form == FAILED_DROP))
		fputs("the command succeeded, so this may be harmless", file);
	else if (ending->kind == ENDING_STATUS && !ending->failure)
		put_unexplained_status(file, ending, history);
	else if (ending->kind == ENDING_SIGNAL)
		put_signal(file, story);
	else if (ending->kind == ENDING_SECCOMP)
		put_seccomp(file, story);
	else if (ending->kind == ENDING_STUCK && ending->certainty)
		put_stuck(file, ending, history);
	else if (ending->kind == ENDING_STUCK)
		fputs("the command's end was not seen", file);
}

/* "cat-12 reported that, and exited with status 1; sh-11 passed that on" */
static void put_course(FILE *file, const struct ending *ending)
{
	const struct process *process = ending_process(ending);
	const char *separator = "";

	if (ending->kind == ENDING_STATUS && ending->failure) {
		put_process(file, process);
		fprintf(file, " %s", ending->failure->form == FAILED_DROP && ending->tie == TIE_ERRNO ?
				     "printed that it had given up waiting, and " : tie_words[ending->tie]);
		put_end(file, process);
		separator = "; ";
	} else if (ending->kind == ENDING_SIGNAL && ending->wait.call) {
		fputs("it had been in ", file);
		put_wait(file, &ending->wait);
		separator = "; ";
	}
	if (ending->kind == ENDING_SIGNAL && !WIFSIGNALED(process->status)) {
		fprintf(file, "%sit ", separator);
		put_end(file, process);
		separator = "; ";
	}

	for (size_t i = 1; i < ending->nr_trail; i++) {
		if (i >= TRAIL_TOLD && i + 1 < ending->nr_trail)
			continue;
		fputs(separator, file);
		put_process(file, ending->trail[i]);
		if (ending->kind != ENDING_STUCK &&
		    process_status(ending->trail[i]) == process_status(ending->trail[i - 1])) {
			fputs(" passed that on", file);
		} else {
			fputs(" then ", file);
			put_end(file, ending->trail[i]);
		}
		separator = "; ";
	}
}

/* Gives NULL for an empty one. */
static char *finish(FILE *file, struct rendering *text)
{
	rendering_close(file);
	if (text->size)
		return text->bytes;
	free(text->bytes);
	return NULL;
}

static struct stack *sender_stack(const struct stack *whole)
{
	struct stack *stack = stack_copy(whole);
	size_t first = signal_first_frame(stack);

	stack->nr_frames -= first;
	memmove(stack->frames, stack->frames + first, stack->nr_frames * sizeof(*stack->frames));
	return stack;
}

void story_tell(struct story *story, const struct ending *ending, const struct history *history,
		const struct strings *log)
{
	struct rendering text;
	FILE *file;

	*story = (struct story){ .ending = ending, .log = log };
	file = rendering_open(&text);
	put_headline(file, story, history);
	story->headline = finish(file, &text);

	file = rendering_open(&text);
	put_course(file, ending);
	story->course = finish(file, &text);

	if (ending->doubt) {
		file = rendering_open(&text);
		put_process(file, ending->doubter);
		fprintf(file, " %s", ending->doubt);
		story->doubt = finish(file, &text);
	}

	if (ending->kind == ENDING_STUCK)
		story->blockers = &history->blockers;
	if (ending->kind == ENDING_STUCK)
		story->stack = wait_stack(&ending->wait);
	else if (ending->signal && ending->signal->stack && !ending->failure)
		story->stack = sender_stack(ending->signal->stack);
}

void story_free(struct story *story)
{
	free(story->headline);
	free(story->course);
	free(story->doubt);
	obstacles_free(&story->obstacles);
	stack_free(story->stack);
}
