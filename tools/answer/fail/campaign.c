// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "campaign.h"
#include "stream/identity.h"

#define DEFAULT_FAULTS	2
/* Without --timeout a trial gets so many times as long as the run with no fault, and this much more. */
#define TIMEOUT_TIMES	4
#define TIMEOUT_MORE_NS	(10 * NS_PER_S)
#define LOGGED_FRAMES	6

static size_t count_parts(const char *id)
{
	size_t count = 1;

	while ((id = strchr(id, '.')) && id++)
		count++;
	return count;
}

/* Whether each part of @id begins as that of @only does. @id may have fewer. */
static bool leads_to(const char *id, const char *only)
{
	for (;; id++, only++) {
		size_t length = strcspn(only, ".");

		if (strncasecmp(id, only, length))
			return false;
		id = strchrnul(id, '.');
		only += length;
		if (!*id || !*only)
			return !*id;
	}
}

static void add_trial(struct campaign *campaign, const struct trial *parent, const struct fault_place *place)
{
	size_t before = campaign->trials.count;
	const struct trial *trial = trials_add(&campaign->trials, (struct trial){
		.id = xasprintf("%s%s%08x", parent ? parent->id : "", parent ? "." : "", place->id),
		.steps = xasprintf("%s%s%s", parent ? parent->steps : "", parent ? " " : "", place->step),
		.stack = stack_copy(place->stack), .is_direct = place->is_direct, .status = -1,
	});

	if (parent && campaign->trials.count > before)
		journal_queue(&campaign->journal, trial);
}

/* Each call in the module's code comes once before any comes by a second path, for the sake of --trials. */
static void add_trials(struct campaign *campaign, const struct trial *parent, const struct places *places)
{
	struct map sites = {};

	for (int pass = 0; pass < 2; pass++) {
		for (const struct fault_place *place = places->items; place < places->items + places->count; place++) {
			if (!map_get(&campaign->groups, place->group) &&
			    (pass || !map_put(&sites, site_identity(&campaign->rig.subject, place->stack), &sites)))
				add_trial(campaign, parent, place);
		}
	}
	for (size_t i = 0; i < places->count; i++)
		map_put(&campaign->groups, places->items[i].group, campaign);
	map_free(&sites, NULL);
}

/* So that a console shows it before an oops. The kernel limits the lines of each open file. */
static void announce(const struct campaign *campaign, const struct trial *trial)
{
	int log = open("/dev/kmsg", O_WRONLY | O_CLOEXEC);
	char *callers = trial_callers(trial, LOGGED_FRAMES);

	progress("trial %zu of %zu: %s", campaign->started, campaign->trials.count, trial_function(trial));
	if (log >= 0) {
		dprintf(log, "kretstack: trial %s fails %.800s\n", trial->id, callers);
		close(log);
	}
	free(callers);
}

static bool has_unusual_finding(const struct campaign *campaign, const struct outcome *outcome,
				enum finding_kind least, bool must_damage)
{
	for (const struct finding *finding = outcome->findings.items;
	     finding < outcome->findings.items + outcome->findings.count; finding++)
		if (finding->kind >= least && (finding->damages || !must_damage) && !finding->is_doubtful &&
		    !map_get(&campaign->rig.usual, finding_key(finding)))
			return true;
	return false;
}

/* Whether a run with no fault goes as the first did. If not, no later finding would be its own trial's. */
static bool is_sound(struct campaign *campaign)
{
	struct outcome control;
	bool same;

	if (!rig_run(&campaign->rig, "", true, &control))
		return true;
	same = control.status == campaign->plain.status && !has_unusual_finding(campaign, &control, FINDING_LEAK, false);
	outcome_free(&control);
	return same;
}

static void stop_after(struct campaign *campaign, const struct trial *trial)
{
	strings_take(&campaign->doubts,
		     xasprintf("after trial %s the kernel no longer behaves as before; reboot, and %s", trial->id,
			       campaign->journal.file ? "give the same --journal to go on" :
							"use --journal to get past that"));
}

/*
 * If the call does not come, an earlier trial may have left something in the command's way. A run with no
 * fault can clear that, or shows that it stays. Gives false, and no outcome, if the trials must end.
 */
static bool run_faults(struct campaign *campaign, const struct trial *trial, struct outcome *outcome)
{
	bool is_quiet = !campaign->settings.only;

	if (!rig_run(&campaign->rig, trial->steps, is_quiet, outcome))
		return false;
	if (outcome->failed || !trial->is_direct || has_unusual_finding(campaign, outcome, FINDING_LEAK, false))
		return true;
	outcome_free(outcome);
	if (is_sound(campaign) || !campaign->last_fault)
		return rig_run(&campaign->rig, trial->steps, is_quiet, outcome);
	stop_after(campaign, campaign->last_fault);
	return false;
}

static bool is_in_probe(const struct stack *stack)
{
	for (size_t i = 0; i < stack->nr_frames; i++)
		if (!strcmp(stack->frames[i].function ?: "", DRIVER_PROBE))
			return true;
	return false;
}

/* A probe that fails must leave its device fit for the next, and only another probe can show whether it has. */
static void check_device(struct campaign *campaign, struct outcome *outcome)
{
	const struct outcome *plain = &campaign->plain;
	struct outcome control;

	if (!outcome->failed || !is_in_probe(outcome->failed) || outcome->bound >= plain->bound ||
	    has_unusual_finding(campaign, outcome, FINDING_LEFT, false) || !rig_run(&campaign->rig, "", true, &control))
		return;
	if (control.bound < plain->bound && control.refused > plain->refused)
		findings_add(&outcome->findings, (struct finding){
			.kind = FINDING_LEFT, .identity = identity_of_name(0, DRIVER_PROBE), .damages = true,
			.text = xstrdup("the device is left in a state in which its next probe fails too"),
		});
	outcome_free(&control);
}

static void take_outcome(struct campaign *campaign, struct trial *trial, struct outcome *outcome)
{
	trial->state = outcome->failed ? TRIAL_DONE : TRIAL_MISSED;
	trial->status = outcome->status;
	trial->faults = outcome->faults;
	if (outcome->failed) {
		campaign->last_fault = trial;
		stack_free(trial->stack);
		trial->stack = stack_copy(outcome->failed);
	}
	/* A crash can come before the call's record. Whatever else comes with no fault is not this trial's. */
	if (outcome->failed || findings_have(&outcome->findings, FINDING_CRASH))
		campaign_judge(campaign, trial, outcome);
}

/* Returns 1 if the next trial can follow, 0 if not, or -1 after reporting. */
static int run_trial(struct campaign *campaign, struct trial *trial)
{
	bool goes_on = true, is_on_the_way = campaign->settings.only &&
					     count_parts(trial->id) < count_parts(campaign->settings.only);
	struct outcome outcome;

	campaign->started++;
	if (journal_begin(&campaign->journal, trial))
		return -1;
	announce(campaign, trial);
	if (!run_faults(campaign, trial, &outcome))
		return journal_end(&campaign->journal, trial);
	check_device(campaign, &outcome);
	take_outcome(campaign, trial, &outcome);
	if (outcome.failed && !trial_shows_bug(trial) &&
	    (is_on_the_way || count_parts(trial->id) < (campaign->settings.faults ?: DEFAULT_FAULTS)))
		add_trials(campaign, trial, &outcome.places);

	if ((trial_shows_bug(trial) || trial->doubt) && journal_findings(&campaign->journal, trial)) {
		outcome_free(&outcome);
		return -1;
	}
	campaign->report(campaign, trial);
	if (has_unusual_finding(campaign, &outcome, FINDING_LEAK, true))
		goes_on = false;
	else if (has_unusual_finding(campaign, &outcome, FINDING_LEFT, false) && !campaign->settings.only)
		goes_on = is_sound(campaign);
	if (!goes_on)
		stop_after(campaign, trial);
	outcome_free(&outcome);
	return journal_end(&campaign->journal, trial) ?: goes_on && !campaign->rig.has_stopped;
}

/* If it had a finding, the crash came of that, in the run that was to show whether the kernel was sound. */
static int report_earlier_boots(struct campaign *campaign)
{
	for (size_t i = 0; i < campaign->trials.count; i++) {
		struct trial *trial = campaign->trials.items[i];

		if (trial->state == TRIAL_BEGUN) {
			if (!trial_shows_bug(trial))
				findings_add(&trial->findings, (struct finding){
					.kind = FINDING_CRASH, .identity = identity_of_name(0, trial->id),
					.text = xstrdup("the machine went down during the trial"),
				});
			trial->state = TRIAL_DONE;
			if (journal_findings(&campaign->journal, trial) || journal_end(&campaign->journal, trial))
				return -1;
		}
		if (trial->state != TRIAL_WAITING)
			campaign->report(campaign, trial);
	}
	return 0;
}

static int run_plain(struct campaign *campaign)
{
	const struct outcome *plain = &campaign->plain;
	struct rig *rig = &campaign->rig;

	if (!rig_run_plain(rig, &campaign->plain))
		return session_interrupted_at(rig->session) ? 0 : -1;
	for (size_t i = 0; i < plain->findings.count; i++) {
		const struct finding *finding = &plain->findings.items[i];

		if (finding->kind >= FINDING_HANG)
			return fail("even with no fault there is a %s: %s", finding_names[finding->kind], finding->text);
		if (!finding->is_doubtful)
			warning("even with no fault there is a %s, which the trials leave out: %s",
				finding_names[finding->kind], finding->text);
	}
	if (plain->status)
		warning("even with no fault the command exits with status %d", plain->status);
	if (plain->lost_calls)
		strings_add(&campaign->doubts, "calls were lost in the run with no fault; raise --buffer");
	if (!plain->places.count)
		strings_take(&campaign->doubts, xasprintf("the command made %s call nothing that can fail",
							  rig->subject.module));
	if (!campaign->settings.timeout_ns)
		rig->timeout_ns = TIMEOUT_TIMES * plain->duration_ns + TIMEOUT_MORE_NS;
	add_trials(campaign, NULL, &plain->places);
	return 0;
}

static int check_only(const struct campaign *campaign, size_t depth)
{
	const char *only = campaign->settings.only;
	size_t count = 0;

	for (size_t i = 0; i < campaign->trials.count; i++)
		count += leads_to(campaign->trials.items[i]->id, only) && count_parts(campaign->trials.items[i]->id) == depth;
	if (count == 1)
		return 0;
	return fail(count ? "several trials begin with %s: give more of the id" :
			    "the command reaches no trial %s with this kernel and module", only);
}

int campaign_run_module(struct campaign *campaign)
{
	const struct campaign_settings *settings = &campaign->settings;
	int ret = 1;

	if (report_earlier_boots(campaign) || run_plain(campaign))
		return -1;
	for (size_t i = 0; ret > 0 && !campaign->rig.has_stopped && i < campaign->trials.count; i++) {
		struct trial *trial = campaign->trials.items[i];

		if (trial->state != TRIAL_WAITING || (settings->only && !leads_to(trial->id, settings->only)))
			continue;
		if (settings->trials && campaign->started == settings->trials)
			break;
		ret = settings->only && check_only(campaign, count_parts(trial->id)) ? -1 : run_trial(campaign, trial);
	}
	progress_end();
	if (campaign->rig.has_stopped)
		return ret < 0 || !session_interrupted_at(campaign->rig.session) ? -1 : 0;
	if (ret > 0 && settings->only)
		return check_only(campaign, count_parts(settings->only));
	return ret < 0 ? -1 : 0;
}

int campaign_run_function(struct campaign *campaign, const char *function, const char *result)
{
	struct stack *unseen = xcalloc(1, sizeof(*unseen) + sizeof(*unseen->frames));
	struct outcome outcome;
	struct trial *trial;

	unseen->nr_frames = 1;
	unseen->frames[0] = (struct frame){ .function = function, .exact = true };
	trial = trials_add(&campaign->trials, (struct trial){
		.id = xstrdup(function), .steps = xasprintf("%s:%u", result, campaign->settings.nth),
		.stack = stack_copy(unseen), .is_direct = true, .status = -1,
	});
	free(unseen);
	if (report_earlier_boots(campaign))
		return -1;
	if (trial->state != TRIAL_WAITING)
		return 0;
	if (journal_begin(&campaign->journal, trial))
		return -1;
	if (rig_run(&campaign->rig, trial->steps, false, &outcome)) {
		take_outcome(campaign, trial, &outcome);
		outcome_free(&outcome);
		campaign->report(campaign, trial);
	}
	if (journal_findings(&campaign->journal, trial) || journal_end(&campaign->journal, trial))
		return -1;
	return campaign->rig.has_stopped && !session_interrupted_at(campaign->rig.session) ? -1 : 0;
}

void campaign_free(struct campaign *campaign)
{
	journal_close(&campaign->journal);
	trials_free(&campaign->trials);
	outcome_free(&campaign->plain);
	map_free(&campaign->groups, NULL);
	strings_free(&campaign->doubts);
	rig_free(&campaign->rig);
}
