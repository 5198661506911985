// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/cause.h"
#include "analysis/errnos.h"
#include "analysis_pass.h"
#include "explain/dictionary.h"
#include "lib/system.h"
#include "stream/identity.h"

/* Its bit in kernel.tainted. */
#define TAINT_WARN 9

static void save_code(void *owner, const char *text)
{
	const struct analysis_pass *pass = owner;

	source_fact(pass->consumer.source, "code", text);
}

static void restore_code(void *owner, uint64_t address, uint8_t *bytes, size_t size)
{
	struct analysis_pass *pass = owner;

	unpatch(&pass->unpatcher, address, bytes, size);
}

static void announce_module(struct analysis_pass *pass)
{
	if (pass->module_coming)
		pass->module_coming(pass->next);
}

static void keep_module(void *watcher, const struct symbols *symbols)
{
	uint64_t *addresses = xcalloc(symbols->count + 1, sizeof(*addresses));
	struct analysis_pass *pass = watcher;

	announce_module(pass);
	if (pass->dictionary)
		dictionary_keep_module(pass->dictionary, symbols);
	for (size_t i = 0; i < symbols->count; i++)
		addresses[i] = symbols->items[i].address;
	code_keep(&pass->analysis.code, addresses, symbols->count);
	free(addresses);
}

static int choose_groups(struct consumer *consumer, struct session *session)
{
	struct analysis_pass *pass = container_of(consumer, struct analysis_pass, consumer);

	session_watch_modules(session, keep_module, pass);
	return pass->choose(pass->next, session);
}

static bool kernel_has_warned(void)
{
	char *taints = read_line("/proc/sys/kernel/tainted");
	bool warned = taints && strtoul(taints, NULL, 10) & 1UL << TAINT_WARN;

	free(taints);
	return warned;
}

static int begin(struct consumer *consumer)
{
	struct analysis_pass *pass = container_of(consumer, struct analysis_pass, consumer);
	struct consumer *next = pass->next;

	if (pass->options) {
		pass->analysis.code.save = save_code;
		pass->analysis.code.restore = restore_code;
		pass->analysis.code.owner = pass;
		code_open_kernel(&pass->analysis.code);
	}
	if (pass->options && (pass->options->inside.count || pass->options->probe.excludes.count)) {
		pass->analysis.some_probed = true;
		source_fact(consumer->source, "inside", "");
	}
	if (pass->analysis.code.kcore && kernel_has_warned()) {
		pass->analysis.has_warned = true;
		source_fact(consumer->source, "warned", "");
	}
	next->source = consumer->source;
	next->out = consumer->out;
	return next->begin ? next->begin(next) : 0;
}

/* Two recordings can have different code at one address. A closed one's host may be reused. */
static struct analysis *analysis_of(struct analysis_pass *pass, const struct host *host)
{
	uint64_t key = (uintptr_t)host;
	struct analysis *analysis;

	if (pass->options)
		return &pass->analysis;
	key = identity_add(key, host->realtime_offset_ns);
	analysis = map_get(&pass->analyses, key);
	if (!analysis) {
		analysis = pass->analyses.count ? xcalloc(1, sizeof(*analysis)) : &pass->analysis;
		analysis->code.arch = arch_named(host->machine);
		map_put(&pass->analyses, key, analysis);
	}
	return analysis;
}

const struct node *origin_of_tree(struct analysis_pass *pass, const struct event *event)
{
	struct tree *tree = event->call.tree;

	if (!node_failed(tree_root(tree)))
		return NULL;
	return cause_find(analysis_of(pass, event->host), tree, tree_root(tree)).origin;
}

static void take_fact(struct analysis_pass *pass, const struct event *event)
{
	struct analysis *analysis = analysis_of(pass, event->host);

	if (!strcmp(event->fact.key, "module")) {
		announce_module(pass);
		analysis_forget(analysis);
	} else if (!strcmp(event->fact.key, "code") && arch_named(event->host->machine)) {
		code_add_text(&analysis->code, event->fact.text);
	} else if (!strcmp(event->fact.key, "inside")) {
		analysis->some_probed = true;
	} else if (!strcmp(event->fact.key, "warned")) {
		analysis->has_warned = true;
	}
}

static int handle_event(struct consumer *consumer, const struct event *event)
{
	struct analysis_pass *pass = container_of(consumer, struct analysis_pass, consumer);
	struct event marked;

	if (event->type == EVENT_CALL && event->call.tree) {
		mark_plain_numbers(analysis_of(pass, event->host), event->call.tree);
		marked = *event;
		marked.call.value = node_value(tree_root(event->call.tree));
		event = &marked;
		/* Whatever is printed now, the file must have the code that leads to the origin. */
		if (pass->options && consumer->source->fact)
			origin_of_tree(pass, event);
	} else if (event->type == EVENT_MODULE && pass->options) {
		announce_module(pass);
		source_fact(consumer->source, "module", event->module);
		analysis_forget(&pass->analysis);
	} else if (event->type == EVENT_FACT) {
		take_fact(pass, event);
	}
	return pass->next->event(pass->next, event);
}

static int end(struct consumer *consumer)
{
	struct consumer *next = container_of(consumer, struct analysis_pass, consumer)->next;

	return next->end ? next->end(next) : 0;
}

static struct consumer *consumer_of(struct analysis_pass *pass)
{
	pass->consumer = *pass->next;
	pass->consumer.begin = begin;
	pass->consumer.event = handle_event;
	pass->consumer.end = end;
	return &pass->consumer;
}

int analyse_session(struct analysis_pass *pass, const struct options *options,
		    const struct session_settings *settings,
		    int (*choose)(struct consumer *consumer, struct session *session))
{
	pass->options = options;
	pass->choose = choose;
	return run_session(options, settings, choose_groups, consumer_of(pass));
}

int analyse_replay(struct analysis_pass *pass, const struct options *options, bool sequential)
{
	return run_replay(options, &options->operands, sequential, consumer_of(pass));
}

struct consumer *analysis_pass_join(struct analysis_pass *pass, const struct options *options,
				    struct session *session)
{
	pass->options = options;
	session_watch_modules(session, keep_module, pass);
	return consumer_of(pass);
}

void analysis_pass_free(struct analysis_pass *pass)
{
	for (size_t i = 0; i < pass->analyses.capacity; i++) {
		struct analysis *analysis = pass->analyses.slots[i].value;

		if (analysis && analysis != &pass->analysis) {
			analysis_free(analysis);
			free(analysis);
		}
	}
	map_free(&pass->analyses, NULL);
	analysis_free(&pass->analysis);
	unpatcher_free(&pass->unpatcher);
}

struct filter filter_of_outcomes(const struct filter *filter)
{
	struct filter outcomes = { .errors = filter->errors, .nr_outcomes = filter->nr_outcomes };

	memcpy(outcomes.outcomes, filter->outcomes, sizeof(outcomes.outcomes));
	return outcomes;
}
