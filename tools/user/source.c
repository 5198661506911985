// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "join.h"
#include "source.h"
#include "stream/tree.h"

#define HAS_USER_PART (KS_CALL_USER | KS_CALL_USER_LOST | KS_CALL_USER_UNKNOWN)

struct user_source {
	struct source source;
	struct user_source_settings settings;
	struct tracker *tracker;
	uint64_t idle_ns;		/* of the last EVENT_IDLE; 0 if a call has come since */
	bool call_waits;		/* @call is next, as its new stack has been given */
	struct event call;
	struct user_stack stack;
	struct copy copy;
	struct joiner joiner;
	uint64_t record[KS_RECORD_MAX / sizeof(uint64_t)];	/* of @call */
};

static struct user_source *user_source_of(struct source *source)
{
	return container_of(source, struct user_source, source);
}

static void unwind_call(struct user_source *user, const struct event *event)
{
	struct process *process = tracker_process(user->tracker, &event->call);

	user->stack.nr_frames = 0;
	user->stack.flags = KS_STACK_INCOMPLETE;
	if (event->record->flags & KS_CALL_USER)
		user_unwind(&user->stack, &user->copy, user->tracker, process);
}

static void set_stack(struct user_source *user, struct event *event, const struct join *join)
{
	struct ks_rec_call *record = memcpy(user->record, event->record, event->record->size);

	record->rec.flags &= ~KS_CALL_USER;
	record->stack = join->id;
	event->record = &record->rec;
	event->call.stack = join->stack;
	if (event->call.tree)
		tree_set_stack(event->call.tree, join->stack);
}

/* If the call's stack is new, @event becomes that, and the call waits. */
static void take_call(struct user_source *user, struct event *event)
{
	struct join join;

	user->idle_ns = 0;
	if (!(event->record->flags & HAS_USER_PART)) {
		tracker_advance(user->tracker, event->call.return_ns);
		return;
	}

	unwind_call(user, event);
	join = join_stacks(&user->joiner, event->call.stack, &user->stack);
	if (join.built && user->settings.lines)
		lines_annotate(user->settings.lines, user->settings.builds, event->host, join.stack);
	set_stack(user, event, &join);
	if (join.record) {
		user->call_waits = true;
		user->call = *event;
		*event = (struct event){ .type = EVENT_STACK, .record = join.record,
					 .host = event->host, .stack = join.stack };
	}
}

/* The kernel's buffer is read between two idle spells. If it had no call, none older is left. */
static void take_idle(struct user_source *user)
{
	if (user->idle_ns)
		tracker_advance(user->tracker, user->idle_ns);
	user->idle_ns = tracker_now(user->tracker);
}

static int next_event(struct source *source, struct event *event)
{
	struct user_source *user = user_source_of(source);
	int ret;

	if (user->call_waits) {
		user->call_waits = false;
		*event = user->call;
		return 1;
	}

	while ((ret = source_next(user->settings.live, event)) > 0) {
		if (event->type == EVENT_CALL)
			take_call(user, event);
		else if (event->type == EVENT_IDLE)
			take_idle(user);

		if (event->type == EVENT_USER && copy_add(&user->copy, event->record))
			return -1;
		if (event->type != EVENT_USER && (event->type != EVENT_TICK || user->settings.pass_ticks))
			break;
	}
	return ret;
}

static void stop_source(struct source *source)
{
	source_stop(user_source_of(source)->settings.live);
}

static int dump_source(struct source *source, enum ks_dump dump)
{
	return source_dump(user_source_of(source)->settings.live, dump);
}

struct source *user_source_open(const struct user_source_settings *settings)
{
	const struct filter *filter = settings->filter;
	struct tracker *tracker = tracker_open(settings->lines);
	struct user_source *user;

	if (!tracker)
		return NULL;
	for (size_t i = 0; i < filter->nr_pids; i++)
		tracker_scan(tracker, (pid_t)filter->pids[i]);
	if (!filter->nr_pids)
		tracker_scan(tracker, settings->child);

	user = xcalloc(1, sizeof(*user));
	user->source = (struct source){ .next = next_event, .stop = stop_source, .dump = dump_source,
					.host = settings->live->host, .drops = settings->live->drops };
	user->settings = *settings;
	user->tracker = tracker;
	return &user->source;
}

void user_source_close(struct source *source)
{
	struct user_source *user;
	uint64_t gaps;

	if (!source)
		return;
	user = user_source_of(source);
	gaps = tracker_gaps(user->tracker);
	if (gaps)
		warning("lost track of what programs map %" PRIu64 " time%s, as the tool was held up or a CPU came online; user frames of those moments have only addresses",
			gaps, plural(gaps));
	joiner_free(&user->joiner);
	tracker_close(user->tracker);
	free(user);
}
