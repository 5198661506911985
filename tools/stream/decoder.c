// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cursor.h"
#include "decoder.h"
#include "lib/util.h"
#include "tree.h"

PRINTF_LIKE(2, 3) static int refuse(struct decoder *decoder, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(decoder->error, sizeof(decoder->error), format, args);
	va_end(args);
	return -1;
}

static int decode_hello(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_hello *hello = (const void *)event->record;

	if (memcmp(hello->magic, KS_MAGIC, sizeof(hello->magic)) != 0)
		return refuse(decoder, "not a kretstack stream");
	if (hello->version != KS_STREAM_VERSION)
		return refuse(decoder, "the stream is of version %u, and this tool reads version %u",
			      hello->version, KS_STREAM_VERSION);
	if (!memchr(hello->module_version, 0, sizeof(hello->module_version)))
		return refuse(decoder, "the module's version has no end");
	decoder->has_hello = true;
	event->hello = hello;
	return 0;
}

static void probe_free(void *value)
{
	struct probe *probe = value;

	if (!probe)
		return;
	free(probe->fields);
	free(probe);
}

/* A later module may know more types. Their registers can still be shown. */
static enum ks_type known_type(uint8_t type)
{
	return type <= KS_TYPE_LAST ? type : KS_TYPE_AUTO;
}

static bool is_too_long(const char *name)
{
	return name && strnlen(name, DECODER_NAME_MAX + 1) > DECODER_NAME_MAX;
}

static int decode_probe(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_probe *rec = (const void *)event->record;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));
	const char *function = take_string(&cursor);
	const char *module = take_string(&cursor);
	const char *spec = take_string(&cursor);
	struct probe *probe;
	char *names;

	if (!function || !module || !spec)
		return refuse(decoder, "the names of probe %u have no end", rec->id);
	if (cursor.at - function > DECODER_NAME_MAX &&
	    (is_too_long(function) || is_too_long(module) || is_too_long(spec)))
		return refuse(decoder, "a name of probe %u has over %d bytes", rec->id, DECODER_NAME_MAX);
	if (rec->nr_args > KS_MAX_ARGS)
		return refuse(decoder, "probe %u has %u arguments", rec->id, rec->nr_args);
	/* Ids are never reused, so this is a repeat; calls may point to the first. */
	event->probe = map_get(&decoder->probes, rec->id);
	if (event->probe)
		return 0;

	/* The three names lie together, and their copy follows the probe. */
	probe = xcalloc(1, sizeof(*probe) + (cursor.at - function));
	names = memcpy(probe + 1, function, cursor.at - function);
	if (!take_field_names(&cursor, probe, rec->nr_fields)) {
		free(probe);
		return refuse(decoder, "the fields of probe %u have no end", rec->id);
	}
	probe->id = rec->id;
	probe->address = rec->address;
	probe->function = names;
	probe->module = *module ? names + (module - function) : NULL;
	probe->spec = names + (spec - function);
	probe->ambiguous = rec->rec.flags & KS_PROBE_AMBIGUOUS;
	probe->syscall = rec->rec.flags & KS_PROBE_SYSCALL;
	probe->ret = known_type(rec->ret);
	probe->nr_args = rec->nr_args;
	for (size_t i = 0; i < probe->nr_args; i++)
		probe->args[i] = known_type(rec->args[i]);
	if (probe->id) {
		map_put(&decoder->probes, probe->id, probe);
	} else {
		probe_free(decoder->checked);
		decoder->checked = probe;
	}
	event->probe = probe;
	return 0;
}

static bool is_name(const struct ks_rec_stack *rec, size_t names, uint32_t offset)
{
	struct cursor cursor;

	if (!offset)
		return true;
	if (offset < names || offset >= rec->rec.size)
		return false;
	cursor = cursor_at(rec, offset);
	return take_string(&cursor);
}

static uint32_t build_id_of(const struct ks_rec_frame *frame)
{
	return frame->flags & KS_FRAME_USER ? frame->build_id : 0;
}

static const char *name_at(const struct ks_rec_stack *rec, uint32_t offset)
{
	return offset ? (const char *)rec + offset : NULL;
}

/* @names is the offset of the strings. */
static int check_frame(struct decoder *decoder, const struct ks_rec_stack *rec, size_t names,
		       const struct ks_rec_frame *frame)
{
	const uint32_t offsets[] = { frame->function, frame->module, build_id_of(frame) };

	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		if (!is_name(rec, names, offsets[i]))
			return refuse(decoder, "a name lies outside stack %u", rec->id);
		if (is_too_long(name_at(rec, offsets[i])))
			return refuse(decoder, "a name in stack %u has over %d bytes", rec->id,
				      DECODER_NAME_MAX);
	}
	return 0;
}

/* A dump of totals brings all its stacks first, and they must leave room for the totals. */
static bool has_room_for_stack(const struct decoder *decoder)
{
	return !decoder->drops || (!drops_are_due(decoder->drops) &&
				   decoder->nr_frames * sizeof(struct frame) < memory_limit() / 2);
}

static struct stack *shed_stack(struct decoder *decoder, uint32_t id)
{
	decoder->has_shed_stacks = true;
	return xmemdup(&(struct stack){ .id = id, .incomplete = true, .shed = true },
		       sizeof(struct stack));
}

static struct stack *stack_from(const struct ks_rec_stack *rec, struct names *names)
{
	struct stack *stack = xcalloc(1, sizeof(*stack) + rec->nr_frames * sizeof(struct frame));

	stack->id = rec->id;
	stack->truncated = rec->rec.flags & KS_STACK_TRUNCATED;
	stack->incomplete = rec->rec.flags & KS_STACK_INCOMPLETE;
	stack->relative = rec->rec.flags & KS_STACK_RELATIVE;
	stack->nr_frames = rec->nr_frames;
	for (size_t i = 0; i < stack->nr_frames; i++) {
		const struct ks_rec_frame *frame = &rec->frames[i];

		stack->frames[i] = (struct frame){
			.address = frame->address,
			.function = names_intern(names, name_at(rec, frame->function)),
			.module = names_intern(names, name_at(rec, frame->module)),
			.build_id = names_intern(names, name_at(rec, build_id_of(frame))),
			.offset = frame->offset,
			.size = frame->size,
			.exact = frame->flags & KS_FRAME_EXACT,
			.user = frame->flags & KS_FRAME_USER,
		};
	}
	stack->enters_interrupt = stack->relative && stack_enters_interrupt(stack);
	return stack;
}

static int decode_stack(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_stack *rec = (const void *)event->record;
	size_t names = sizeof(*rec) + (size_t)rec->nr_frames * sizeof(*rec->frames);

	if (rec->nr_frames > KS_MAX_FRAMES || names > rec->rec.size)
		return refuse(decoder, "stack %u cannot hold %u frames", rec->id, rec->nr_frames);
	for (size_t i = 0; i < rec->nr_frames; i++)
		if (check_frame(decoder, rec, names, &rec->frames[i]))
			return -1;
	event->stack = map_get(&decoder->stacks, rec->id);
	if (event->stack)
		return 0;

	if (rec->id && !has_room_for_stack(decoder))
		event->stack = shed_stack(decoder, rec->id);
	else
		event->stack = stack_from(rec, &decoder->names);
	if (rec->id) {
		map_put(&decoder->stacks, rec->id, event->stack);
		decoder->nr_frames += event->stack->nr_frames;
	} else {
		stack_free(decoder->unlisted);
		decoder->unlisted = event->stack;
	}
	return 0;
}

static int resolve(struct decoder *decoder, uint32_t probe_id, const struct probe **probe,
		   uint32_t stack_id, struct stack **stack)
{
	*probe = map_get(&decoder->probes, probe_id);
	*stack = stack_id ? map_get(&decoder->stacks, stack_id) : decoder->unlisted;
	if (!*probe)
		return refuse(decoder, "probe %u is used before it is described", probe_id);
	if (!*stack)
		return refuse(decoder, "stack %u is used before it is described", stack_id);
	return 0;
}

void decode_task(struct task *task, const struct ks_rec_task *rec)
{
	task->pid = rec->pid;
	task->tid = rec->tid;
	task->host_tid = rec->host_tid;
	task->cpu = rec->cpu;
	task->context = rec->context;
	memcpy(task->comm, rec->comm, KS_COMM_LEN);
	task->comm[KS_COMM_LEN] = '\0';
}

static int decode_args(struct decoder *decoder, struct cursor *cursor, struct call *call)
{
	const char *missing = take_args(cursor, call->probe, call->args, &call->fields);

	return missing ? refuse(decoder, "a call of probe %u lacks %s", call->probe->id, missing) : 0;
}

static void release_last_tree(struct decoder *decoder)
{
	tree_release(decoder->last_tree);
	decoder->last_tree = NULL;
}

/* Counts what has come of the tree as dropped. Its root is counted when it comes. */
static int shed_tree(struct decoder *decoder, const struct ks_rec_tree *rec)
{
	struct tree *tree = map_remove(&decoder->trees, rec->id);
	struct cursor cursor = cursor_at(rec, sizeof(*rec));

	for (size_t i = 1; tree && i < tree->nr_nodes; i++)
		if (node_is_call(&tree->nodes[i]))
			drops_add(decoder->drops, tree->nodes[i].probe, 1);
	tree_release(tree);
	map_put(&decoder->shed_trees, rec->id, decoder);

	while (cursor.at < cursor.end) {
		const struct ks_rec_node *node = take_node(&cursor);
		const struct probe *probe;

		if (!node)
			return refuse(decoder, "the tree of call %llu has a node of an impossible size",
				      rec->id);
		probe = map_get(&decoder->probes, node->probe);
		if (probe && node->kind == KS_NODE_CALL)
			drops_add(decoder->drops, probe, 1);
	}
	return 0;
}

static int decode_tree(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_tree *rec = (const void *)event->record;
	struct tree *tree = map_get(&decoder->trees, rec->id);
	const char *error;

	release_last_tree(decoder);
	if (decoder->drops &&
	    (memory_level() == MEMORY_EXHAUSTED || map_get(&decoder->shed_trees, rec->id)))
		return shed_tree(decoder, rec);
	if (!tree) {
		tree = tree_new(rec);
		map_put(&decoder->trees, rec->id, tree);
	}
	error = tree_add(tree, rec, &decoder->probes, &decoder->stacks);
	return error ? refuse(decoder, "the tree of call %llu %s", rec->id, error) : 0;
}

/* The arguments of @call were read from @args up to @end. */
static int attach_tree(struct decoder *decoder, struct call *call, const char *args,
		       const char *end)
{
	if (end - args > UINT16_MAX)
		return refuse(decoder, "the arguments of a tree's root are too long");
	call->shed = map_remove(&decoder->shed_trees, call->id);
	if (call->shed)
		return 0;
	call->tree = map_remove(&decoder->trees, call->id);
	if (!call->tree)
		return refuse(decoder, "a call of probe %u lacks its tree", call->probe->id);
	tree_finish(call->tree, call, args, end - args);
	decoder->last_tree = call->tree;
	for (size_t i = 1; decoder->has_shed_stacks && i < call->tree->nr_nodes; i++)
		call->shed |= call->tree->nodes[i].stack->shed;
	return 0;
}

static int decode_call(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_call *rec = (const void *)event->record;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));
	struct call *call = &event->call;
	const char *args;

	if (resolve(decoder, rec->probe, &call->probe, rec->stack, &call->stack))
		return -1;
	call->id = rec->id;
	call->entry_ns = rec->entry_ns;
	call->return_ns = rec->return_ns;
	/* The kernel's NMI-safe clock can step back a little. */
	call->duration_ns = rec->return_ns > rec->entry_ns ? rec->return_ns - rec->entry_ns : 0;
	call->raw = rec->value;
	call->value = ks_value_of(call->probe->ret, rec->value);
	call->flags = rec->rec.flags;
	call->returned = !(rec->rec.flags & KS_CALL_OPEN);
	if (!call->returned)
		call->value = ks_value_of(KS_TYPE_VOID, 0);
	decode_task(&call->task, &rec->task);
	call->nesting = (struct ks_rec_nesting){};
	if (rec->rec.flags & KS_CALL_NESTING) {
		const struct ks_rec_nesting *nesting = take(&cursor, sizeof(*nesting));

		if (!nesting)
			return refuse(decoder, "a call of probe %u lacks its nesting", rec->probe);
		call->nesting = *nesting;
	}
	call->tree = NULL;
	call->shed = false;
	release_last_tree(decoder);
	args = cursor.at;
	if (decode_args(decoder, &cursor, call))
		return -1;
	if (rec->rec.flags & KS_CALL_TREE && attach_tree(decoder, call, args, cursor.at))
		return -1;
	if (call->tree)
		call->tree->linked = rec->rec.flags & KS_CALL_LINKED;
	return 0;
}

static int decode_inflight(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_inflight *rec = (const void *)event->record;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));
	struct call *call = &event->call;

	*call = (struct call){
		.id = rec->id,
		.entry_ns = rec->entry_ns,
		.return_ns = rec->entry_ns + rec->age_ns,
		.duration_ns = rec->age_ns,
	};
	if (resolve(decoder, rec->probe, &call->probe, rec->stack, &call->stack))
		return -1;
	decode_task(&call->task, &rec->task);
	return decode_args(decoder, &cursor, call);
}

static int decode_count(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_count *rec = (const void *)event->record;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));
	struct count *count = &event->count;

	if (rec->outcome < 0 || rec->outcome > KS_OUTCOME_NULL)
		return refuse(decoder, "%d is no outcome", rec->outcome);
	count->outcome = rec->outcome;
	count->count = rec->count;
	count->total_ns = rec->total_ns;
	count->self_ns = rec->self_ns;
	count->max_ns = rec->max_ns;
	memcpy(count->hist, rec->hist, sizeof(count->hist));
	if (resolve(decoder, rec->probe, &count->probe, rec->stack, &count->stack))
		return -1;
	if (!take_fields(&cursor, count->probe, &count->fields))
		return refuse(decoder, "a total of probe %u lacks a field", rec->probe);
	return 0;
}

static int decode_process(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_process *rec = (const void *)event->record;
	struct process_event *process = &event->process;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));
	bool whole = true;

	*process = (struct process_event){
		.head = rec,
		.probe = map_get(&decoder->probes, rec->probe),
		.stack = map_get(&decoder->stacks, rec->stack),
	};
	decode_task(&process->task, &rec->task);
	if (rec->kind == KS_PROCESS_SIGNAL) {
		process->signal = take(&cursor, sizeof(*process->signal));
		whole = process->signal;
	} else if (rec->kind == KS_PROCESS_SECCOMP) {
		process->seccomp = take(&cursor, sizeof(*process->seccomp));
		whole = process->seccomp;
	} else if (rec->kind == KS_PROCESS_OUTPUT) {
		process->output = (struct bytes){ take(&cursor, rec->detail), rec->detail };
		whole = process->output.start;
	} else if (rec->kind == KS_PROCESS_SUCCESS) {
		whole = process->probe;
	}
	return whole ? 0 : refuse(decoder, "a record of process %u lacks a part", rec->task.pid);
}

static int decode_refusal(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_refusal *rec = (const void *)event->record;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));

	event->refusal.error = (int)rec->error;
	event->refusal.command = take_string(&cursor);
	event->refusal.reason = take_string(&cursor);
	return event->refusal.reason ? 0 : refuse(decoder, "a refusal's text has no end");
}

static int decode_skipped(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_skipped *rec = (const void *)event->record;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));
	const char *function = take_string(&cursor), *module = take_string(&cursor);
	const char *spec = take_string(&cursor), *why = take_string(&cursor);

	if (!why)
		return refuse(decoder, "a skipped function's text has no end");
	event->skipped = (struct skipped){ (int)rec->error, rec->address, function,
					   *module ? module : NULL, spec, why };
	return 0;
}

static int decode_module(struct decoder *decoder, struct event *event)
{
	struct cursor cursor = cursor_at(event->record, sizeof(struct ks_rec_module));

	event->module = take_string(&cursor);
	return event->module ? 0 : refuse(decoder, "a module's name has no end");
}

static int decode_stats(struct decoder *decoder, struct event *event)
{
	const struct ks_rec_stats *rec = (const void *)event->record;
	struct cursor cursor = cursor_at(rec, sizeof(*rec));

	event->stats = (struct stats){
		.state = rec->state,
		.maxactive = rec->maxactive,
		.functions = rec->functions,
		.skipped = rec->skipped,
		.shared = rec->rec.flags & KS_STATS_SHARED,
		.callees = rec->rec.flags & KS_STATS_CALLEES,
		.calls = rec->calls,
		.recorded = rec->recorded,
		.filtered = rec->filtered,
		.dropped = rec->dropped,
		.unreturned = rec->unreturned,
		.nmissed = rec->missed_pool + rec->missed_depth + rec->missed_nested,
		.missed_pool = rec->missed_pool,
		.missed_depth = rec->missed_depth,
		.missed_nested = rec->missed_nested,
		.unwind_mismatch = rec->unwind_mismatch,
	};
	event->stats.spec = take_string(&cursor);
	event->stats.reason = take_string(&cursor);
	return event->stats.reason ? 0 : refuse(decoder, "a spec's text has no end");
}

/* Older recordings lack its last fields, which are then 0. */
static int decode_channel(struct decoder *decoder, struct event *event)
{
	size_t size = event->record->size;

	decoder->channel = (struct ks_rec_channel){};
	memcpy(&decoder->channel, event->record,
	       size < sizeof(decoder->channel) ? size : sizeof(decoder->channel));
	event->channel = &decoder->channel;
	return 0;
}

/* For the events that are only a pointer to their record, and so share one member. */
static int decode_plain(struct decoder *decoder UNUSED, struct event *event)
{
	event->loss = (const void *)event->record;
	return 0;
}

static const struct kind {
	enum event_type event;
	size_t least;
	int (*decode)(struct decoder *decoder, struct event *event);
} kinds[] = {
	[KS_REC_HELLO] = { EVENT_HELLO, sizeof(struct ks_rec_hello), decode_hello },
	[KS_REC_PROBE] = { EVENT_PROBE, sizeof(struct ks_rec_probe), decode_probe },
	[KS_REC_STACK] = { EVENT_STACK, sizeof(struct ks_rec_stack), decode_stack },
	[KS_REC_CALL] = { EVENT_CALL, sizeof(struct ks_rec_call), decode_call },
	[KS_REC_LOSS] = { EVENT_LOSS, sizeof(struct ks_rec_loss), decode_plain },
	[KS_REC_REFUSAL] = { EVENT_REFUSAL, sizeof(struct ks_rec_refusal), decode_refusal },
	[KS_REC_STATS] = { EVENT_STATS, sizeof(struct ks_rec_stats), decode_stats },
	[KS_REC_CHANNEL] = { EVENT_CHANNEL, offsetof(struct ks_rec_channel, compared), decode_channel },
	[KS_REC_COUNT] = { EVENT_COUNT, sizeof(struct ks_rec_count), decode_count },
	[KS_REC_INFLIGHT] = { EVENT_INFLIGHT, sizeof(struct ks_rec_inflight), decode_inflight },
	[KS_REC_END] = { EVENT_END, sizeof(struct ks_rec_end), decode_plain },
	[KS_REC_SKIPPED] = { EVENT_SKIPPED, sizeof(struct ks_rec_skipped), decode_skipped },
	[KS_REC_FUNCTION] = { EVENT_FUNCTION, sizeof(struct ks_rec_function), decode_plain },
	[KS_REC_MODULE] = { EVENT_MODULE, sizeof(struct ks_rec_module), decode_module },
	[KS_REC_TREE] = { EVENT_TREE, sizeof(struct ks_rec_tree), decode_tree },
	[KS_REC_ADDRESS] = { EVENT_ADDRESS, sizeof(struct ks_rec_address), decode_plain },
	[KS_REC_PROCESS] = { EVENT_PROCESS, sizeof(struct ks_rec_process), decode_process },
	[KS_REC_THROTTLE] = { EVENT_THROTTLE, sizeof(struct ks_rec_throttle), decode_plain },
	[KS_REC_USER] = { EVENT_USER, sizeof(struct ks_rec_user), decode_plain },
	[KS_REC_USER_MEMORY] = { EVENT_USER, sizeof(struct ks_rec_user_memory), decode_plain },
};

ssize_t decoder_next(struct decoder *decoder, const void *bytes, size_t size, struct event *event)
{
	const struct ks_rec *rec = bytes;
	const struct kind *kind;

	if (size < sizeof(*rec))
		return 0;
	if (!decoder->has_hello && rec->type != KS_REC_HELLO)
		return refuse(decoder, "not a kretstack stream");
	if (rec->size < sizeof(*rec) || rec->size > KS_RECORD_MAX || rec->size % KS_RECORD_ALIGN)
		return refuse(decoder, "a record cannot be %u bytes long", rec->size);
	if (size < rec->size)
		return 0;

	event->record = rec;
	event->type = EVENT_OTHER;
	if (rec->type >= ARRAY_SIZE(kinds) || !kinds[rec->type].decode)
		return rec->size;
	kind = &kinds[rec->type];
	if (rec->size < kind->least)
		return refuse(decoder, "a record of type %u cannot be only %u bytes long",
			      rec->type, rec->size);
	event->type = kind->event;
	return kind->decode(decoder, event) ? -1 : (ssize_t)rec->size;
}

static void release_stack(void *stack)
{
	stack_free(stack);
}

static void release_tree(void *tree)
{
	tree_release(tree);
}

void decoder_free(struct decoder *decoder)
{
	map_free(&decoder->trees, release_tree);
	tree_release(decoder->last_tree);
	map_free(&decoder->probes, probe_free);
	map_free(&decoder->stacks, release_stack);
	map_free(&decoder->shed_trees, NULL);
	names_free(&decoder->names);
	probe_free(decoder->checked);
	stack_free(decoder->unlisted);
	*decoder = (struct decoder){};
}
