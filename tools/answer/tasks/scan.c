// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "answer/blockers/proc.h"
#include "scan.h"

/* In "stat", counting from the state, which follows the name. */
#define CPU_FIELD	36
#define CGROUP_ROOT	"/sys/fs/cgroup"
/* A task that runs while it is being read is read again. */
#define TRIES		3

static bool is_in_cgroup(const struct task *task, const char *cgroup)
{
	char *text = proc_read(task, "cgroup"), *lines = xasprintf("\n%s", text ? text : "");
	const char *path = proc_field(lines, "0::/");
	size_t length;
	bool inside;

	if (!strncmp(cgroup, CGROUP_ROOT, strlen(CGROUP_ROOT)))
		cgroup += strlen(CGROUP_ROOT);
	cgroup += strspn(cgroup, "/");
	length = strlen(cgroup);
	while (length && cgroup[length - 1] == '/')
		length--;
	inside = !length || (!strncmp(path, cgroup, length) && strchr("/\n", path[length]));
	free(lines);
	free(text);
	return inside;
}

static bool is_wanted(const struct filter *filter, struct task *task)
{
	char *comm = proc_read(task, "comm");
	struct call call = { .duration_ns = UINT64_MAX };

	if (!comm || !*comm) {
		free(comm);
		return false;
	}
	comm[strlen(comm) - 1] = '\0';
	snprintf(task->comm, KS_COMM_LEN, "%s", comm);
	free(comm);
	call.task = *task;
	return filter_keeps(filter, &call) && (!filter->cgroup || is_in_cgroup(task, filter->cgroup));
}

/* Gives the state's letter, or 0 if the task has gone. */
static char read_state(const struct task *task, uint64_t *switches)
{
	char *status = proc_read(task, "status");
	char state;

	if (!status)
		return 0;
	state = *proc_field(status, "State:");
	*switches = strtoull(proc_field(status, "voluntary_ctxt_switches:"), NULL, 10) +
		    strtoull(proc_field(status, "nonvoluntary_ctxt_switches:"), NULL, 10);
	free(status);
	return state;
}

static void read_last_run(struct sleeper *sleeper)
{
	char *stat = proc_read_locked(&sleeper->task, "stat");
	char *sched = proc_read(&sleeper->task, "sched");
	const char *field = stat ? strrchr(stat, ')') : NULL;
	const char *start = sched ? strstr(sched, "\nse.exec_start ") : NULL;

	for (int i = 0; field && i <= CPU_FIELD; i++)
		field = strchr(field + 1, ' ');
	if (field)
		sleeper->task.cpu = strtoul(field, NULL, 10);
	if (field && start)
		clocks_parse(start + 1, "se.exec_start", &sleeper->ran_ns);
	free(sched);
	free(stat);
}

/* Gives "" if there is no stack to be had, or NULL after reporting that none will be. */
static char *read_stack(struct scan *scan, const struct task *task)
{
	char *text;

	if (map_get(&scan->stuck, task->pid))
		return xstrdup("");
	text = proc_read_locked(task, "stack");
	if (text)
		return text;

	if (errno == EACCES || errno == EAGAIN) {
		fail("cannot read the stack of task %u: %m%s", task->tid,
		     errno == EACCES ? "; that needs root, outside any user namespace" : "");
		return NULL;
	}
	if (errno == ETIMEDOUT) {
		warning("process %u is stuck in exec, so the kernel withholds its stack", task->pid);
		map_put(&scan->stuck, task->pid, scan);
	}
	return xstrdup("");
}

/* Returns 1 if the task should be read again, else 0 or -1. */
static int try_task(struct scan *scan, const struct task *task)
{
	struct sleeper sleeper = { .task = *task };
	uint64_t before = 0, after = 0;

	sleeper.state = read_state(task, &before);
	if (!sleeper.state || (scan->states && !strchr(scan->states, sleeper.state)))
		return 0;
	sleeper.text = read_stack(scan, task);
	if (!sleeper.text)
		return -1;
	if (*sleeper.text)
		read_last_run(&sleeper);

	/* A walk of a stack that was in use can give any names. */
	if (read_state(task, &after) != sleeper.state || before != after) {
		free(sleeper.text);
		return 1;
	}
	sleeper.stack = proc_stack(sleeper.text);
	if (scan->keeps && !scan->keeps(&sleeper)) {
		stack_free(sleeper.stack);
		free(sleeper.text);
		return 0;
	}
	scan->sleepers = xgrow(scan->sleepers, scan->count, sizeof(sleeper));
	scan->sleepers[scan->count++] = sleeper;
	return 0;
}

/* Gives 0 at the end. */
static uint32_t next_id(DIR *directory)
{
	const struct dirent *entry;

	while ((entry = readdir(directory)))
		if (entry->d_name[0] > '0' && entry->d_name[0] <= '9')
			return strtoul(entry->d_name, NULL, 10);
	return 0;
}

static int scan_process(struct scan *scan, uint32_t pid)
{
	char *path = xasprintf("/proc/%u/task", pid);
	DIR *directory = opendir(path);
	struct task task = { .pid = pid };
	int ret = 0;

	free(path);
	if (!directory)
		return 0;
	while (ret >= 0 && (task.tid = next_id(directory))) {
		ret = is_wanted(scan->filter, &task);
		for (int i = 0; ret > 0 && i < TRIES; i++)
			ret = try_task(scan, &task);
	}
	closedir(directory);
	return ret < 0 ? -1 : 0;
}

/* In another namespace's /proc, this process has several ids or none. */
static bool proc_is_ours(void)
{
	FILE *file = fopen("/proc/self/status", "re");
	char *status = NULL;
	bool ours = false;
	size_t size = 0;

	if (!file)
		return false;
	if (getdelim(&status, &size, '\0', file) > 0) {
		const char *ids = proc_field(status, "NSpid:");

		ours = ids[strcspn(ids, "\t\n")] != '\t';
	}
	free(status);
	fclose(file);
	return ours;
}

static void date_sleepers(struct scan *scan)
{
	struct map clocks = {};

	if (scan->count)
		clocks_read(&clocks);
	for (struct sleeper *at = scan->sleepers; at < scan->sleepers + scan->count; at++)
		at->blocked_ns = at->state == 'R' ? TIME_UNKNOWN :
						    clocks_age(&clocks, at->task.cpu, at->ran_ns);
	map_free(&clocks, free);
}

static void drop_sleepers(struct scan *scan)
{
	for (size_t i = 0; i < scan->count; i++) {
		free(scan->sleepers[i].text);
		stack_free(scan->sleepers[i].stack);
	}
	free(scan->sleepers);
	scan->sleepers = NULL;
	scan->count = 0;
}

int scan_tasks(struct scan *scan)
{
	DIR *directory = proc_is_ours() ? opendir("/proc") : NULL;
	uint32_t pid;
	int ret = 0;

	if (!directory)
		return fail("/proc is not this pid namespace's, so its ids would be wrong; mount one that is");
	drop_sleepers(scan);
	while (!ret && (pid = next_id(directory)))
		if (pid != (uint32_t)getpid())
			ret = scan_process(scan, pid);
	closedir(directory);
	date_sleepers(scan);
	return ret;
}

void scan_free(struct scan *scan)
{
	drop_sleepers(scan);
	map_free(&scan->stuck, NULL);
}
