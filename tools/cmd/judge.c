// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/errnos.h"
#include "judge.h"
#include "stream/identity.h"

static void save_code(void *owner, const char *text)
{
	const struct judge *judge = owner;

	source_fact(judge->consumer.source, "code", text);
}

static void keep_module(void *watcher, const struct symbols *symbols)
{
	uint64_t *addresses = xcalloc(symbols->count + 1, sizeof(*addresses));
	struct judge *judge = watcher;

	for (size_t i = 0; i < symbols->count; i++)
		addresses[i] = symbols->items[i].address;
	code_keep(&judge->analysis.code, addresses, symbols->count);
	free(addresses);
}

static int choose_groups(struct consumer *consumer, struct session *session)
{
	struct judge *judge = container_of(consumer, struct judge, consumer);

	session_watch_modules(session, keep_module, judge);
	return judge->choose(judge->next, session);
}

static int begin(struct consumer *consumer)
{
	struct judge *judge = container_of(consumer, struct judge, consumer);
	struct consumer *next = judge->next;

	/* Only x86-64's instructions are understood. */
	if (judge->choose && !strcmp(consumer->source->host.machine, "x86_64")) {
		judge->analysis.code.save = save_code;
		judge->analysis.code.owner = judge;
		code_open_kernel(&judge->analysis.code);
	}
	next->source = consumer->source;
	next->out = consumer->out;
	return next->begin ? next->begin(next) : 0;
}

/* Two recordings can have different code at one address. A closed one's host may be reused. */
static struct analysis *analysis_of(struct judge *judge, const struct host *host)
{
	uint64_t key = (uintptr_t)host;
	struct analysis *analysis;

	if (judge->choose)
		return &judge->analysis;
	key = identity_add(key, host->realtime_offset_ns);
	analysis = map_get(&judge->analyses, key);
	if (!analysis) {
		analysis = judge->analyses.count ? xcalloc(1, sizeof(*analysis)) : &judge->analysis;
		map_put(&judge->analyses, key, analysis);
	}
	return analysis;
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct judge *judge = container_of(consumer, struct judge, consumer);
	struct event judged;

	if (event->type == EVENT_CALL && event->call.tree) {
		mark_plain_numbers(analysis_of(judge, event->host), event->call.tree);
		judged = *event;
		judged.call.value = node_value(tree_root(event->call.tree));
		event = &judged;
	} else if (event->type == EVENT_MODULE && judge->choose) {
		source_fact(consumer->source, "module", event->module);
		analysis_forget(&judge->analysis);
	} else if (event->type == EVENT_FACT && !strcmp(event->fact.key, "module")) {
		analysis_forget(analysis_of(judge, event->host));
	} else if (event->type == EVENT_FACT && !strcmp(event->fact.key, "code")) {
		code_add_text(&analysis_of(judge, event->host)->code, event->fact.text);
	}
	return judge->next->event(judge->next, event);
}

static int end(struct consumer *consumer)
{
	struct consumer *next = container_of(consumer, struct judge, consumer)->next;

	return next->end ? next->end(next) : 0;
}

static struct consumer *consumer_of(struct judge *judge)
{
	judge->consumer = *judge->next;
	judge->consumer.begin = begin;
	judge->consumer.event = handle_event;
	judge->consumer.end = end;
	return &judge->consumer;
}

int judge_session(struct judge *judge, const struct options *options,
		  const struct session_settings *settings,
		  int (*choose)(struct consumer *consumer, struct session *session))
{
	judge->choose = choose;
	return run_session(options, settings, choose_groups, consumer_of(judge));
}

int judge_replay(struct judge *judge, const struct options *options, bool sequential)
{
	return run_replay(options, &options->operands, sequential, consumer_of(judge));
}

void judge_free(struct judge *judge)
{
	for (size_t i = 0; i < judge->analyses.capacity; i++) {
		struct analysis *analysis = judge->analyses.slots[i].value;

		if (analysis && analysis != &judge->analysis) {
			analysis_free(analysis);
			free(analysis);
		}
	}
	map_free(&judge->analyses, NULL);
	analysis_free(&judge->analysis);
}

struct filter filter_of_outcomes(const struct filter *filter)
{
	struct filter outcomes = { .errors = filter->errors, .nr_outcomes = filter->nr_outcomes };

	memcpy(outcomes.outcomes, filter->outcomes, sizeof(outcomes.outcomes));
	return outcomes;
}
