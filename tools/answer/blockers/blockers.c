// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "explain/dictionary.h"
#include "format/json.h"
#include "format/text.h"
#include "lib/escape.h"
#include "suspect.h"
#include "stream/syscall.h"

#define CHAIN_MOST	16
/* Of each string, so that all fit in a fact of a recording. */
#define TEXT_MOST	1500

static const char *const kinds[NR_BLOCKER_KINDS] = {
	[BLOCKER_MUTEX] = "mutex", [BLOCKER_RWSEM] = "rwsem", [BLOCKER_FILE_LOCK] = "file_lock",
	[BLOCKER_FROZEN] = "frozen", [BLOCKER_FUSE] = "fuse", [BLOCKER_PIPE] = "pipe", [BLOCKER_CHILD] = "child",
	[BLOCKER_SOCKET] = "socket",
};

static bool find_one(const struct suspect *suspect, bool is_first, struct blocker *blocker)
{
	enum purpose purpose = syscall_purpose(suspect->call);

	if (suspect->state != 'S' && suspect->state != 'D')
		return false;
	/* Every shell waits for a child, which is news only as a part of a chain. */
	if (suspect->state == 'S' && (purpose == PURPOSE_SLEEP || purpose == PURPOSE_JOIN))
		return !is_first && find_child(suspect, blocker);
	/* A task that waits for the lock of a pipe or a FUSE file is in their functions too. */
	return find_lock_owner(suspect, blocker) || find_frozen_mount(suspect, blocker) ||
	       find_file_lock(suspect, blocker) || find_fuse_server(suspect, blocker) ||
	       find_pipe_end(suspect, blocker) || find_socket_peer(suspect, blocker);
}

static void make_one_line(char *text)
{
	text[strnlen(text, TEXT_MOST)] = '\0';
	while ((text = strchr(text, '\n')))
		*text = '?';
}

static void append(struct blockers *blockers, const struct blocker *blocker)
{
	make_one_line(blocker->what);
	make_one_line(blocker->rest);
	blockers->items = xgrow(blockers->items, blockers->count, sizeof(*blockers->items));
	blockers->items[blockers->count++] = *blocker;
}

/* Gives true if the last holder is one of the waiters. */
static bool close_cycle(struct blockers *blockers)
{
	struct blocker *last = &blockers->items[blockers->count - 1];
	bool all_sole = true;

	for (size_t i = blockers->count; i--;) {
		all_sole &= blockers->items[i].is_sole;
		if (blockers->items[i].waiter.tid == last->holder.tid) {
			last->closes_cycle = all_sole;
			return true;
		}
	}
	return false;
}

void blockers_find(struct blockers *blockers, struct inquest *inquest, const struct task *task)
{
	struct task next = *task;

	while (next.tid && blockers->count < CHAIN_MOST) {
		struct suspect suspect = suspect_read(inquest, next.pid, next.tid);
		struct blocker blocker;
		bool found = find_one(&suspect, !blockers->count, &blocker);

		suspect_free(&suspect);
		if (!found)
			return;
		blocker.waiter = suspect.task;
		append(blockers, &blocker);
		if (close_cycle(blockers))
			return;
		next = blocker.holder;
	}
}

void blocker_name_lock(struct blocker *blocker, struct dictionary *dictionary)
{
	struct located symbol;
	char *what;

	if (!blocker->lock)
		return;
	if (!dictionary_locate(dictionary, &(struct probe){}, blocker->lock, &symbol) || symbol.class != SYMBOL_DATA)
		what = xasprintf("the %s at 0x%llx", kinds[blocker->kind], (unsigned long long)blocker->lock);
	else
		what = xasprintf("the %s %s%s%s%s%s", kinds[blocker->kind], symbol.offset ? "in " : "", symbol.name,
				 symbol.module ? " [" : "", symbol.module ?: "", symbol.module ? "]" : "");
	free(blocker->what);
	blocker->what = what;
}

void blockers_free(struct blockers *blockers)
{
	for (size_t i = 0; i < blockers->count; i++) {
		free(blockers->items[i].what);
		free(blockers->items[i].rest);
	}
	free(blockers->items);
	*blockers = (struct blockers){};
}

static char *sentence_of(const struct blocker *blocker)
{
	return xasprintf("%s-%u waits for %s, %s", blocker->waiter.comm, blocker->waiter.tid, blocker->what,
			 blocker->rest);
}

static bool is_deadlock(const struct blockers *blockers)
{
	return blockers->count && blockers->items[blockers->count - 1].closes_cycle;
}

void blockers_print_text(struct output *out, const struct blockers *blockers)
{
	if (is_deadlock(blockers)) {
		fputs("  ", out->file);
		text_style(out, STYLE_BAD);
		fputs("deadlock:", out->file);
		text_style(out, STYLE_PLAIN);
		fputs(" this wait leads into a cycle, and cannot end\n", out->file);
	}
	for (size_t i = 0; i < blockers->count; i++) {
		char *sentence = sentence_of(&blockers->items[i]);

		fputs("  ", out->file);
		escape_controls(out->file, sentence);
		putc('\n', out->file);
		free(sentence);
	}
}

static void print_task(FILE *file, const char *key, const struct task *task)
{
	fprintf(file, ",\"%s\":{\"pid\":%u,\"tid\":%u", key, task->pid, task->tid);
	json_string_member(file, "comm", task->comm);
	putc('}', file);
}

void blockers_print_json(FILE *file, const struct blockers *blockers)
{
	for (size_t i = 0; i < blockers->count; i++) {
		const struct blocker *blocker = &blockers->items[i];
		char *sentence = sentence_of(blocker);

		fprintf(file, "%s{\"kind\":\"%s\"", i ? "," : ",\"blockers\":[", kinds[blocker->kind]);
		print_task(file, "waiter", &blocker->waiter);
		if (blocker->holder.tid)
			print_task(file, "holder", &blocker->holder);
		json_string_member(file, "text", sentence);
		fputs(i + 1 < blockers->count ? "}" : "}]", file);
		free(sentence);
	}
	if (is_deadlock(blockers))
		fputs(",\"deadlock\":true", file);
}

char *blocker_fact(const struct blocker *blocker)
{
	const struct task *waiter = &blocker->waiter, *holder = &blocker->holder;

	return xasprintf("%s %d %u %u %u %u\n%.*s\n%.*s\n%s\n%s", kinds[blocker->kind], blocker->closes_cycle,
			 waiter->pid, waiter->tid, holder->pid, holder->tid, (int)strcspn(waiter->comm, "\n"),
			 waiter->comm, (int)strcspn(holder->comm, "\n"), holder->comm, blocker->what, blocker->rest);
}

void blockers_add_fact(struct blockers *blockers, const char *fact)
{
	char *copy = xstrdup(fact), *rest = copy, *head = strsep(&rest, "\n"), *kind = strsep(&head, " ");
	char *waiter = strsep(&rest, "\n"), *holder = strsep(&rest, "\n"), *what = strsep(&rest, "\n");
	struct blocker blocker = {};

	while (blocker.kind < NR_BLOCKER_KINDS && strcmp(kinds[blocker.kind], kind) != 0)
		blocker.kind++;
	if (head && rest && blocker.kind < NR_BLOCKER_KINDS && blockers->count < CHAIN_MOST) {
		blocker.closes_cycle = strtoul(head, &head, 10);
		blocker.waiter.pid = strtoul(head, &head, 10);
		blocker.waiter.tid = strtoul(head, &head, 10);
		blocker.holder.pid = strtoul(head, &head, 10);
		blocker.holder.tid = strtoul(head, &head, 10);
		snprintf(blocker.waiter.comm, sizeof(blocker.waiter.comm), "%s", waiter);
		snprintf(blocker.holder.comm, sizeof(blocker.holder.comm), "%s", holder);
		blocker.what = xstrdup(what);
		blocker.rest = xstrdup(rest);
		append(blockers, &blocker);
	}
	free(copy);
}
