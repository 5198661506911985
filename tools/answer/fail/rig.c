// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "complaints.h"
#include "hangs.h"
#include "lib/kmsg.h"
#include "lib/system.h"
#include "rig.h"
#include "stream/identity.h"

/* For what a module has left to a worker. Only a run that seems to have left something waits. */
#define SETTLE_NS	NS_PER_S
#define KILL_NS		(3 * NS_PER_S)
/* After so many, the reader may have had no room for all that the kernel had. */
#define MANY_EVENTS	1000

static void probe_imports(void *owner, struct channel *channel, const struct symbols *imports)
{
	struct rig *rig = owner;

	fail_probes_add(&rig->probes, channel, imports);
}

int rig_choose(struct rig *rig, struct session *session)
{
	rig->ledger.exclusive = true;
	rig->leaks = (struct module_leaks){
		.watch = { .module = rig->subject.module, .ledger = &rig->ledger },
		.helpers = { .also = probe_imports, .owner = rig },
	};
	rig->probes.types = &rig->leaks.watch.types;
	rig->holdings.subject = &rig->subject;
	if (!types_exist(rig->probes.types, NULL))
		return fail("--module needs the kernel's BTF, to know which calls can truly fail");
	return fail_probes_choose(session) || module_leaks_choose(&rig->leaks, session) ? -1 : 0;
}

/* Takes events up to one of that type. Returns how many. */
static size_t pump(struct rig *rig, enum event_type until)
{
	struct event event;
	size_t count = 0;

	while (!rig->has_stopped) {
		rig->has_stopped = source_next(rig->source, &event) <= 0 || event.type == EVENT_STOPPING ||
				   rig->probes.failed;
		if (rig->has_stopped || event.type == until)
			break;
		rig_take_event(rig, &event);
		count++;
	}
	return count;
}

/* Takes all that the kernel has recorded so far. */
static void catch_up(struct rig *rig)
{
	do {
		session_tick_now(rig->session);
		pump(rig, EVENT_TICK);
	} while (pump(rig, EVENT_IDLE) > MANY_EVENTS);
}

static void send(struct rig *rig, const char *verb, const char *operands)
{
	if (!rig->has_stopped && session_send(rig->session, verb, operands))
		rig->has_stopped = true;
}

static bool wait_for_child(struct rig *rig, struct child *child, uint64_t most_ns)
{
	uint64_t start_ns = monotonic_ns();

	while (!child_reap(child)) {
		if (rig->has_stopped || monotonic_ns() - start_ns > most_ns)
			return false;
		pump(rig, EVENT_TICK);
	}
	return true;
}

/* Gives its status, or -1 if it has hung or the rig has stopped. */
static int run_program(struct rig *rig, const struct child_settings *settings)
{
	struct findings *findings = &rig->outcome->findings;
	struct child child = {};

	if (rig->has_stopped || child_prepare(&child, settings) || child_release(&child)) {
		rig->has_stopped = true;
	} else if (wait_for_child(rig, &child, rig->timeout_ns)) {
		child_forget(&child);
		return child.status;
	} else if (rig->has_stopped) {
		child_end(&child);
	} else {
		hang_end(&rig->subject, child.pid, findings);
		if (!wait_for_child(rig, &child, KILL_NS) && !findings_have(findings, FINDING_HANG))
			findings_add(findings, (struct finding){
				.kind = FINDING_HANG, .text = xasprintf("%s cannot be killed", settings->argv[0]),
			});
	}
	child_forget(&child);
	return -1;
}

static void read_log(struct rig *rig)
{
	struct complaints complaints = { .module = rig->subject.module, .findings = &rig->outcome->findings };
	struct kmsg record;

	while (kmsg_read(rig->log, &record))
		if (record.is_kernels)
			complaints_take_line(&complaints, record.text);
	complaints_end(&complaints);
}

static bool is_stuck(const struct rig *rig)
{
	const struct findings *findings = &rig->outcome->findings;

	return rig->has_stopped || findings_have(findings, FINDING_HANG) || findings_have(findings, FINDING_CRASH);
}

/* In a child, as the module's exit may hang or crash. References can take a moment to be put. */
static bool unload(struct rig *rig)
{
	const struct child_settings rmmod = {
		.argv = (char *[]){ "rmmod", (char *)rig->subject.module, NULL }, .is_quiet = true,
	};
	uint64_t start_ns = monotonic_ns();

	while (module_is_loaded(rig->subject.module) && !findings_have(&rig->outcome->findings, FINDING_CRASH) &&
	       run_program(rig, &rmmod) > 0 && monotonic_ns() - start_ns < SETTLE_NS)
		pump(rig, EVENT_TICK);
	return !module_is_loaded(rig->subject.module);
}

/* The fault may have hit the command's own tidying up, so it gets another chance at that. */
static void unload_after_fault(struct rig *rig)
{
	struct child_settings again = rig->command;
	char *path, *references;

	again.is_quiet = true;
	if (unload(rig) || is_stuck(rig) || run_program(rig, &again) < 0 || unload(rig) || is_stuck(rig))
		return;
	path = xasprintf("/sys/module/%s/refcnt", rig->subject.module);
	references = read_line(path);
	findings_add(&rig->outcome->findings, (struct finding){
		.kind = FINDING_LEFT, .identity = identity_of_name(0, rig->subject.module), .damages = true,
		.text = xasprintf("%s can no longer be unloaded: its count of references is %s", rig->subject.module,
				  references ?: "unknown"),
	});
	free(references);
	free(path);
}

static bool has_unusual_remains(struct rig *rig)
{
	struct findings remains = {};
	bool found = false;

	rig_list_remains(rig, &remains);
	for (size_t i = 0; i < remains.count; i++)
		found |= !map_get(&rig->usual, finding_key(&remains.items[i]));
	findings_free(&remains);
	return found;
}

static void check_remains(struct rig *rig)
{
	uint64_t start_ns = monotonic_ns();

	while (!rig->has_stopped && has_unusual_remains(rig) && monotonic_ns() - start_ns < SETTLE_NS) {
		/* A stop waits for RCU's callbacks, however lazy they are. */
		send(rig, "stop", "\nstart");
		pump(rig, EVENT_TICK);
		catch_up(rig);
	}
	rig_list_remains(rig, &rig->outcome->findings);
}

static void begin_run(struct rig *rig, const char *steps, struct outcome *outcome)
{
	*outcome = (struct outcome){};
	rig->outcome = outcome;
	rig->nr_steps = !!*steps;
	for (const char *at = steps; (at = strchr(at, ' ')); at++)
		rig->nr_steps++;
	module_watch_forget(&rig->leaks.watch);
	ledger_free(&rig->ledger);
	holdings_reset(&rig->holdings);
	rig->log = kmsg_open(false);
	send(rig, "fault", steps);
}

static bool run(struct rig *rig, const char *steps, bool is_quiet, bool is_first, struct outcome *outcome)
{
	const char *module = rig->subject.module;
	bool was_loaded = module && module_is_loaded(module);
	struct child_settings command = rig->command;
	struct places places;

	command.is_quiet = is_quiet;
	begin_run(rig, steps, outcome);
	outcome->duration_ns = monotonic_ns();
	outcome->status = run_program(rig, &command);
	outcome->duration_ns = monotonic_ns() - outcome->duration_ns;
	send(rig, "fault", "");
	catch_up(rig);
	read_log(rig);

	/* What our own unloading calls is no place for a fault. */
	places = outcome->places;
	outcome->places = (struct places){};
	if (module && is_first)
		rig->is_resident = module_is_loaded(module) && (was_loaded || !unload(rig));
	else if (module && !rig->is_resident)
		unload_after_fault(rig);
	if (is_first && rig->is_resident && !was_loaded)
		warning("%s cannot be unloaded even with no fault, so the calls of its init will not come again", module);
	catch_up(rig);
	if (module && !is_stuck(rig))
		check_remains(rig);
	read_log(rig);
	places_free(&outcome->places);
	outcome->places = places;

	if (rig->log >= 0)
		close(rig->log);
	if (rig->has_stopped)
		outcome_free(outcome);
	return !rig->has_stopped;
}

bool rig_run(struct rig *rig, const char *steps, bool is_quiet, struct outcome *outcome)
{
	return run(rig, steps, is_quiet, false, outcome);
}

bool rig_run_plain(struct rig *rig, struct outcome *outcome)
{
	if (!run(rig, "", false, true, outcome))
		return false;
	for (size_t i = 0; i < outcome->findings.count; i++)
		map_put(&rig->usual, finding_key(&outcome->findings.items[i]), rig);
	return true;
}

void outcome_free(struct outcome *outcome)
{
	if (outcome->failed)
		stack_free(outcome->failed);
	places_free(&outcome->places);
	findings_free(&outcome->findings);
	*outcome = (struct outcome){};
}

void rig_free(struct rig *rig)
{
	holdings_free(&rig->holdings);
	fail_probes_free(&rig->probes);
	module_leaks_free(&rig->leaks);
	ledger_free(&rig->ledger);
	map_free(&rig->reached, NULL);
	map_free(&rig->usual, NULL);
}
