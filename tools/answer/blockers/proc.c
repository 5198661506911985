// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/util.h"
#include "proc.h"

#define LOCK_WAIT_S	3
/* The kernel shows no more. */
#define PROC_FRAMES	64

struct job {
	struct task task;
	const char *name;
	char *text;
	int error;
};

char *proc_read(const struct task *task, const char *name)
{
	char *path = xasprintf("/proc/%u/task/%u/%s", task->pid, task->tid, name), *text = NULL;
	FILE *file = fopen(path, "re");
	int error = errno;
	size_t size = 0;

	if (file && getdelim(&text, &size, '\0', file) < 0) {
		error = errno;
		free(text);
		text = ferror(file) ? NULL : xstrdup("");
	}
	if (file)
		fclose(file);
	free(path);
	errno = error;
	return text;
}

static void *run_job(void *data)
{
	struct job *job = data;

	job->text = proc_read(&job->task, job->name);
	job->error = errno;
	return NULL;
}

char *proc_read_locked(const struct task *task, const char *name)
{
	struct job *job = xmemdup(&(struct job){ .task = *task, .name = name }, sizeof(*job));
	struct timespec deadline;
	pthread_t thread;
	char *text;
	int error;

	clock_gettime(CLOCK_MONOTONIC, &deadline);
	deadline.tv_sec += LOCK_WAIT_S;
	job->error = pthread_create(&thread, NULL, run_job, job);
	if (!job->error && pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &deadline)) {
		/* It keeps the job. Its wait ends when this program does. */
		pthread_detach(thread);
		errno = ETIMEDOUT;
		return NULL;
	}
	text = job->text;
	error = job->error;
	free(job);
	errno = error;
	return text;
}

char *proc_read_stack(const struct task *task)
{
	char *status = proc_read(task, "status");
	bool is_running = status && *proc_field(status, "State:") == 'R';

	free(status);
	return is_running ? xstrdup("") : proc_read_locked(task, "stack");
}

const char *proc_field(const char *text, const char *key)
{
	for (const char *line = strchr(text, '\n'); line; line = strchr(line + 1, '\n'))
		if (!strncmp(line + 1, key, strlen(key)))
			return line + 1 + strlen(key) + strspn(line + 1 + strlen(key), "\t");
	return "";
}

/* Takes "[<0>] NAME+0xOFFSET/0xSIZE [MODULE]" or "[<0>] 0xADDRESS", and cuts it up. */
static void parse_frame(char *line, struct frame *frame)
{
	char *name = line + strcspn(line, " "), *rest;

	name += strspn(name, " ");
	rest = strchr(name, '+');
	if (!rest) {
		frame->address = strtoull(name, NULL, 16);
		return;
	}

	*rest = '\0';
	frame->function = name;
	frame->offset = strtoul(rest + 1, &rest, 16);
	if (*rest == '/')
		frame->size = strtoul(rest + 1, &rest, 16);
	rest = strchr(rest, '[');
	if (rest) {
		rest[strcspn(rest, " ]")] = '\0';
		frame->module = rest + 1;
	}
}

struct stack *proc_stack(const char *text)
{
	struct stack *parsed = xcalloc(1, sizeof(*parsed) + PROC_FRAMES * sizeof(struct frame));
	char *copy = xstrdup(text), *rest = copy, *line;
	struct stack *stack;

	while (parsed->nr_frames < PROC_FRAMES && (line = strsep(&rest, "\n")) && *line)
		parse_frame(line, &parsed->frames[parsed->nr_frames++]);
	parsed->truncated = parsed->nr_frames == PROC_FRAMES;
	parsed->incomplete = !parsed->nr_frames;
	stack = stack_copy(parsed);
	free(parsed);
	free(copy);
	return stack;
}
