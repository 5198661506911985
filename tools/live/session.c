// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "arm.h"
#include "cmd/command.h"
#include "format/output.h"
#include "lib/progress.h"
#include "live.h"
#include "select/selection.h"
#include "session.h"

/* Removing this many can take long enough to look like a hang. */
#define MANY_PROBES 8

struct session {
	struct live live;
	struct selection selection;
	const struct options *options;
	enum session_mode mode;
	int chosen;
	int armed;
	bool failed;
	bool cannot_run;
};

static void annotate(struct live *live, struct event *event)
{
	struct session *session = container_of(live, struct session, live);
	const struct target *target;
	const char *spec;

	if (event->type != EVENT_PROBE && event->type != EVENT_STATS)
		return;
	spec = event->type == EVENT_PROBE ? event->probe->spec : event->stats.spec;
	target = selection_find(&session->selection, spec);
	if (target && event->type == EVENT_PROBE) {
		event->probe->prototype = target->prototype;
		event->probe->tag = target->group.tag;
	} else if (target) {
		event->stats.tag = target->group.tag;
		event->stats.from_glob = target->group.optional ||
					 (!target->exact && (target->function || !target->untyped));
	}
}

struct session *session_open(const struct options *options, enum session_mode mode)
{
	struct session *session = xcalloc(1, sizeof(*session));

	if (live_open(&session->live, options, true)) {
		free(session);
		return NULL;
	}
	session->live.annotate = annotate;
	session->selection.catalog.options = options;
	session->selection.catalog.channel = &session->live.channel;
	session->options = options;
	session->mode = mode;
	return session;
}

static int track(struct session *session, int result)
{
	session->failed |= result < 0;
	return result;
}

int session_add(struct session *session, const struct group *group)
{
	int added = track(session, selection_add(&session->selection, group));

	if (added > 0)
		session->chosen += added;
	return added;
}

static int prepare_child(struct session *session)
{
	const struct options *options = session->options;
	bool text = (options->command->options & OPTS_FORMAT) && options->format == &format_text;

	if (!options->child)
		return 0;
	session->cannot_run = child_prepare(&session->live.child, options->child,
					    !text && !options->output);
	return session->cannot_run ? -1 : 0;
}

static int report_nothing(const struct strings *skipped)
{
	if (!skipped->count)
		return fail("--exclude leaves no function to probe");
	return fail("none of the functions that match can be probed: %s", skipped->items[0]);
}

static int start(struct session *session)
{
	const struct strings *skipped = &session->selection.skipped;
	struct live *live = &session->live;

	if (!session->chosen)
		return report_nothing(skipped);
	if (prepare_child(session))
		return -1;
	advise(&session->selection);
	session->armed = arm(&session->selection, session->mode, live->child.pid);
	if (session->armed < 0)
		return -1;
	if (skipped->count)
		note("skipped %zu function%s that cannot be probed; 'kretstack list' says why",
		     skipped->count, plural(skipped->count));
	selection_trim(&session->selection);
	if (live_begin(live, session->options) || channel_send(&live->channel, "start"))
		return -1;
	note("tracing %d function%s", session->armed, plural(session->armed));
	child_release(&live->child);
	return 0;
}

int session_start(struct session *session)
{
	return track(session, session->failed ? -1 : start(session));
}

struct source *session_source(struct session *session)
{
	return &session->live.source;
}

int session_dump(struct session *session, enum ks_dump dump)
{
	static const char *const names[] = {
		[KS_DUMP_STATS] = "stats",
		[KS_DUMP_COUNTS] = "counts",
		[KS_DUMP_INFLIGHT] = "inflight",
	};
	struct live *live = &session->live;

	live->summary.open_calls |= dump == KS_DUMP_INFLIGHT;
	return track(session, channel_send(&live->channel, "dump %s", names[dump]));
}

void session_tick(struct session *session, uint64_t interval_ns)
{
	session->live.interval_ns = interval_ns;
	session->live.tick_ns = interval_ns ? monotonic_ns() + interval_ns : UINT64_MAX;
}

void session_linger(struct session *session, uint64_t ns)
{
	session->live.linger_ns = ns;
}

void session_stop(struct session *session)
{
	live_stop(&session->live);
}

int session_close(struct session *session)
{
	struct live *live = &session->live;
	/* A COMMAND that the tool cuts short has not failed. */
	bool cut_short = live->child.pid && !live->interrupted_ns && !child_reap(&live->child);
	int status;

	/* Closing removes the probes in one batch. A child that has not run holds it open. */
	if (!live->child.released)
		child_end(&live->child);
	if (session->armed >= MANY_PROBES)
		progress("removing %d probes", session->armed);
	channel_close(&live->channel);
	if (session->armed >= MANY_PROBES)
		progress_end();
	child_end(&live->child);
	track(session, live_close(live));

	status = cut_short ? 0 : live->child.status;
	if (session->failed && !session->cannot_run)
		status = -1;
	selection_free(&session->selection);
	free(session);
	return status;
}
