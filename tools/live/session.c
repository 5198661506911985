// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "session.h"

/* Removing this many can take long enough to look like a hang. */
#define MANY_PROBES 8

struct session {
	struct live live;
	struct selection selection;
	struct session_settings settings;
	int chosen;
	int armed;
	bool cannot_run;
};

static void annotate(void *owner, struct event *event)
{
	struct session *session = owner;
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

struct session *session_open(const struct session_settings *settings)
{
	struct session *session = xcalloc(1, sizeof(*session));

	if (live_open(&session->live, &settings->live, true)) {
		free(session);
		return NULL;
	}
	session->live.annotate = annotate;
	session->live.owner = session;
	session->selection.settings = settings->probe;
	session->selection.catalog.files = settings->modules;
	session->selection.catalog.debug.settings = settings->live.lines;
	session->selection.catalog.channel = &session->live.channel;
	session->settings = *settings;
	return session;
}

int session_add(struct session *session, const struct group *group)
{
	int added = selection_add(&session->selection, group);

	if (added > 0)
		session->chosen += added;
	return added;
}

static int report_nothing(const struct strings *skipped)
{
	if (!skipped->count)
		return fail("--exclude leaves no function to probe");
	return fail("none of the functions that match can be probed: %s", skipped->items[0]);
}

int session_start(struct session *session)
{
	const struct session_settings *settings = &session->settings;
	const struct strings *skipped = &session->selection.skipped;
	struct live *live = &session->live;

	if (!session->chosen)
		return report_nothing(skipped);
	if (settings->command.argv && child_prepare(&live->child, &settings->command)) {
		session->cannot_run = true;
		return -1;
	}
	selection_advise(&session->selection);
	session->armed = arm(&session->selection, &settings->channel,
			     settings->system_wide ? 0 : live->child.pid);
	if (session->armed < 0)
		return -1;
	if (skipped->count)
		note("skipped %zu function%s that cannot be probed; 'kretstack list' says why",
		     skipped->count, plural(skipped->count));
	selection_trim(&session->selection);
	for (size_t i = 0; i < session->selection.count; i++)
		strings_add(&live->specs, session->selection.targets[i]->spec);
	if (live_begin(live) || channel_send(&live->channel, "start"))
		return -1;
	note("tracing %d function%s", session->armed, plural(session->armed));
	if (child_release(&live->child)) {
		session->cannot_run = true;
		return -1;
	}
	return live_guard(live);
}

struct source *session_source(struct session *session)
{
	return &session->live.source;
}

int session_close(struct session *session, bool failed)
{
	struct live *live = &session->live;
	bool cut_short;
	int status;

	watchdog_stop(&live->watchdog);
	/* A COMMAND that the tool cuts short has not failed. */
	cut_short = live->child.pid && !live->interrupted_ns && !child_reap(&live->child);

	/*
	 * Closing the channel removes the probes in one batch. A child that has not
	 * been released has a copy of its descriptor, so that must end first.
	 */
	if (!live->child.released)
		child_end(&live->child);
	if (session->armed >= MANY_PROBES)
		progress("removing %d probes", session->armed);
	channel_close(&live->channel);
	if (session->armed >= MANY_PROBES)
		progress_end();
	child_end(&live->child);
	live_close(live);

	status = cut_short ? 0 : live->child.status;
	if (failed && !session->cannot_run)
		status = -1;
	selection_free(&session->selection);
	free(session);
	return status;
}
