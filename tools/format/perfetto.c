// SPDX-License-Identifier: GPL-2.0
/* Trace Event JSON, which Perfetto and speedscope open: a slice for each call. */
#include <stdlib.h>
#include <string.h>

#include "json.h"
#include "print.h"
#include "stream/link.h"
#include "text.h"

/* Above any id of a task. Further hosts, and the idle task of each CPU, get ids from here. */
#define ID_RANGE (1U << 22)

struct timeline {
	struct strings hosts;		/* by boot */
	int64_t offset_ns;		/* the first host's: all times are on its clock */
	struct map names;		/* the last of each track */
	bool has_events;
	uint64_t nr_flows;
	uint64_t last_ns;		/* the end of the latest slice */
};

struct track {
	uint64_t pid;
	uint64_t tid;
	uint64_t shift_ns;
};

static void begin(struct output *out)
{
	out->state = xcalloc(1, sizeof(struct timeline));
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out->file);
}

static void begin_event(struct output *out, const struct track *track, const char *phase)
{
	struct timeline *timeline = out->state;

	print_string(out->file, timeline->has_events ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
	timeline->has_events = true;
	print_string(out->file, phase);
	putc_unlocked('"', out->file);
	json_number_member(out->file, "pid", track->pid);
	json_number_member(out->file, "tid", track->tid);
}

/* @name is freed. */
static void put_name(struct output *out, const struct track *track, const char *key, char *name)
{
	begin_event(out, track, "M");
	fprintf(out->file, ",\"name\":\"%s\",\"args\":{\"name\":", key);
	json_string(out->file, name);
	fputs("}}", out->file);
	free(name);
}

static void name_track(struct output *out, const struct track *track, const struct task *task,
		       const struct host *host)
{
	struct timeline *timeline = out->state;
	const char *last = map_get(&timeline->names, track->tid);

	if (last && !strcmp(last, task->comm))
		return;
	free(map_put(&timeline->names, track->tid, xstrdup(task->comm)));
	put_name(out, track, "thread_name", xstrdup(task->comm));
	if (task->pid == task->tid && out->settings.name_hosts)
		put_name(out, track, "process_name", xasprintf("%s: %s", host->name, task->comm));
	else if (task->pid == task->tid)
		put_name(out, track, "process_name", xstrdup(task->comm));
}

static size_t host_index(struct timeline *timeline, const struct host *host)
{
	struct strings *hosts = &timeline->hosts;

	for (size_t i = 0; i < hosts->count; i++)
		if (!strcmp(hosts->items[i], host->boot_id))
			return i;
	if (!hosts->count)
		timeline->offset_ns = host->realtime_offset_ns;
	strings_add(hosts, host->boot_id);
	return hosts->count - 1;
}

static struct track track_of(struct timeline *timeline, const struct task *task,
			     const struct host *host)
{
	size_t index = host_index(timeline, host);
	struct track track = { task->pid, task->tid, 0 };

	/* All idle tasks have the id 0, and so have those of other pid namespaces. */
	if (!task->tid) {
		track.tid = task->host_tid ? 2 * ID_RANGE + task->host_tid : ID_RANGE + task->cpu;
		track.pid = track.tid;
	}
	if (index) {
		track.pid += index * 3 * ID_RANGE;
		track.tid += index * 3 * ID_RANGE;
		track.shift_ns = (uint64_t)host->realtime_offset_ns - timeline->offset_ns;
	}
	return track;
}

static void put_time(FILE *file, const char *key, uint64_t ns)
{
	json_number_member(file, key, ns / NS_PER_US);
	putc_unlocked('.', file);
	print_padded(file, ns % NS_PER_US, 3);
}

static void begin_slice(struct output *out, const struct track *track, uint64_t entry_ns,
			uint64_t duration_ns)
{
	struct timeline *timeline = out->state;
	uint64_t end_ns = entry_ns + track->shift_ns + duration_ns;

	if (end_ns > timeline->last_ns)
		timeline->last_ns = end_ns;
	begin_event(out, track, "X");
	put_time(out->file, "ts", entry_ns + track->shift_ns);
	put_time(out->file, "dur", duration_ns);
}

/* Both viewers colour a slice by its name, so a failure is made a part of that. */
static void put_title(FILE *file, const struct call *call, bool interrupt)
{
	const char *function = call->probe->function, *category = "call";
	char buffer[OUTCOME_NAME_SIZE], *title = NULL;

	if (interrupt) {
		title = xasprintf("<interrupt> %s", function);
		category = "interrupt";
	} else if (call->value.outcome != KS_OUTCOME_OK) {
		title = xasprintf("%s = %s", function, outcome_name(call->value.outcome, buffer));
		category = "failure";
	}
	json_string_member(file, "name", title ?: function);
	json_string_member(file, "cat", category);
	free(title);
}

/* As one string, which a viewer shows on one line. */
static void put_arguments(FILE *file, const struct call *call)
{
	struct rendering text;
	FILE *memory = rendering_open(&text);

	text_args(memory, call);
	rendering_close(memory);
	json_string_member(file, "arguments", text.bytes);
	free(text.bytes);
}

/* @node is NULL for a call that is in no tree. */
static void put_call(struct output *out, const struct track *track, const struct call *call,
		     const struct node *node)
{
	FILE *file = out->file;

	begin_slice(out, track, call->entry_ns, call->duration_ns);
	put_title(file, call, node && node->interrupt);
	print_string(file, call->returned ? ",\"args\":{\"returned\":true" :
					    ",\"args\":{\"returned\":false");
	json_function(file, call->probe);
	if (probe_has_args(call->probe))
		put_arguments(file, call);
	if (call->returned)
		json_value(file, call);
	if (node && node->lost)
		json_number_member(file, "lost", node->lost);
	if (!node || !node->parent)
		json_stack(file, call->stack);
	print_string(file, "}}");
}

static void put_message(struct output *out, const struct track *track, const struct node *node)
{
	char *text = xstrndup(node->bytes, node->size);

	begin_event(out, track, "i");
	put_time(out->file, "ts", node->entry_ns + track->shift_ns);
	json_string_member(out->file, "name", text);
	print_string(out->file, ",\"cat\":\"message\"}");
	free(text);
}

/* An arrow needs a slice at each end, and the giver's call need not be in the output. */
static void put_flow(struct output *out, const struct track *to, const struct node *node, uint64_t to_ns,
		     const struct host *host)
{
	const struct ks_rec_link *link = node_link(node);
	const char *name = link_kind_name(ks_link_kind(link));
	uint64_t from_ns = ks_link_kind(link) == KS_LINK_WAKE ? link->from_ns : link->call_ns;
	struct timeline *timeline = out->state;
	struct task task = link_task(link);
	struct track from = track_of(timeline, &task, host);

	name_track(out, &from, &task, host);
	begin_slice(out, &from, from_ns, 0);
	fprintf(out->file, ",\"name\":\"<%s>\",\"cat\":\"link\"}", name);
	timeline->nr_flows++;
	for (int end = 0; end < 2; end++) {
		begin_event(out, end ? to : &from, end ? "f" : "s");
		put_time(out->file, "ts", (end ? to_ns : from_ns) + to->shift_ns);
		json_number_member(out->file, "id", timeline->nr_flows);
		fprintf(out->file, ",\"name\":\"%s\",\"cat\":\"link\",\"bp\":\"e\"}", name);
	}
}

static void put_tree(struct output *out, const struct track *track, const struct tree *tree,
		     const struct host *host)
{
	struct call call;

	for (const struct node *node = tree->nodes; node < node_end(tree->nodes); node++) {
		if (node_is_call(node)) {
			node_call(tree, node, &call);
			put_call(out, track, &call, node);
		} else if (node->kind == KS_NODE_SLEEP) {
			begin_slice(out, track, node->entry_ns, node_duration(node));
			json_string_member(out->file, "name", sleep_name(node));
			print_string(out->file, ",\"cat\":\"sleep\"}");
		} else if (node->kind == KS_NODE_MESSAGE) {
			put_message(out, track, node);
		}
		if (node_link(node) && node->kind == KS_NODE_SLEEP)
			put_flow(out, track, node, node->return_ns - !!node_duration(node), host);
		else if (node == tree_link(tree) && node_link(node)->call)
			put_flow(out, track, node, tree_root(tree)->entry_ns, host);
	}
}

static void write_call(struct output *out, const struct call *call, const struct host *host)
{
	struct track track = track_of(out->state, &call->task, host);

	name_track(out, &track, &call->task, host);
	if (call->tree)
		put_tree(out, &track, call->tree, host);
	else
		put_call(out, &track, call, NULL);
}

/* An instant of global scope belongs to no task, and is drawn above them all. */
static void put_flaw(struct output *out, const struct flaw *flaw)
{
	const struct timeline *timeline = out->state;

	begin_event(out, &(struct track){}, "i");
	put_time(out->file, "ts", timeline->last_ns);
	print_string(out->file,
		     ",\"s\":\"g\",\"name\":\"<incomplete recording>\",\"cat\":\"incomplete\",\"args\":");
	json_flaw(out->file, flaw);
	putc_unlocked('}', out->file);
}

static void end(struct output *out)
{
	struct timeline *timeline = out->state;

	for (size_t i = 0; i < out->flaws.count; i++)
		put_flaw(out, &out->flaws.items[i]);
	fputs("\n]}\n", out->file);
	map_free(&timeline->names, free);
	strings_free(&timeline->hosts);
	free(timeline);
}

const struct format format_perfetto = {
	.name = "perfetto",
	.begin = begin,
	.call = write_call,
	.end = end,
};
