// SPDX-License-Identifier: GPL-2.0
/*
 * One bug has many symptoms: a missed clean-up leaks from several places, and an oops leaves locks held.
 * So a trial has at most one finding of each kind, and none that another of them explains.
 */
#include <stdlib.h>
#include <string.h>

#include "campaign.h"

static bool is_explained(const struct findings *all, const struct finding *finding)
{
	if (findings_have(all, FINDING_CRASH) && finding->kind != FINDING_CRASH)
		return finding->kind != FINDING_WARNING || !finding->damages;
	if (!findings_have(all, FINDING_LOCK))
		return false;
	/* The next call waits for the mutex, and lockdep has seen it too. */
	return finding->kind == FINDING_HANG || (finding->kind == FINDING_WARNING && strstr(finding->text, "lock"));
}

static struct finding *first_of_kind(const struct findings *findings, enum finding_kind kind)
{
	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i].kind == kind)
			return &findings->items[i];
	return NULL;
}

static void add_new(struct campaign *campaign, struct trial *trial, struct finding *symptom, size_t *more)
{
	map_put(&campaign->trials.by_finding, finding_key(symptom), trial);
	if (first_of_kind(&trial->findings, symptom->kind)) {
		journal_symptom(&campaign->journal, trial, finding_key(symptom));
		more[symptom->kind]++;
		return;
	}
	findings_add(&trial->findings, *symptom);
	symptom->text = xstrdup(symptom->text);
	symptom->stack = NULL;
}

void campaign_judge(struct campaign *campaign, struct trial *trial, struct outcome *outcome)
{
	size_t more[NR_FINDING_KINDS] = {};

	for (size_t i = 0; i < outcome->findings.count; i++) {
		struct finding *symptom = &outcome->findings.items[i];
		const struct trial *first = map_get(&campaign->trials.by_finding, finding_key(symptom));

		if (map_get(&campaign->rig.usual, finding_key(symptom)) || is_explained(&outcome->findings, symptom))
			continue;
		if (symptom->is_doubtful)
			trial->doubt = trial->doubt ?: xstrdup(symptom->text);
		else if (!first)
			add_new(campaign, trial, symptom, more);
		else if (first != trial)
			strings_add_once(&trial->same_as, first->id);
	}
	for (enum finding_kind kind = FINDING_LEAK; kind <= FINDING_LEFT; kind++) {
		struct finding *finding = first_of_kind(&trial->findings, kind);
		char *text = finding ? finding->text : NULL;

		if (finding && more[kind]) {
			finding->text = xasprintf("%s, and likewise from %zu more place%s", text, more[kind],
						  plural(more[kind]));
			free(text);
		}
	}
	if (outcome->lost_calls && !trial->doubt)
		trial->doubt = xstrdup("calls were lost; raise --buffer");
}
