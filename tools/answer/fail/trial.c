// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "stream/identity.h"
#include "trial.h"

static void trial_empty(struct trial *trial)
{
	free(trial->id);
	free(trial->steps);
	stack_free(trial->stack);
	findings_free(&trial->findings);
	strings_free(&trial->same_as);
	free(trial->doubt);
}

struct trial *trials_find(const struct trials *trials, const char *id)
{
	return map_get(&trials->by_id, identity_of_name(0, id));
}

struct trial *trials_add(struct trials *trials, struct trial trial)
{
	struct trial *listed = trials_find(trials, trial.id);

	if (listed) {
		trial_empty(&trial);
		return listed;
	}
	listed = xmemdup(&trial, sizeof(trial));
	trials->items = xgrow(trials->items, trials->count, sizeof(struct trial *));
	trials->items[trials->count++] = listed;
	map_put(&trials->by_id, identity_of_name(0, listed->id), listed);
	return listed;
}

void trials_free(struct trials *trials)
{
	for (size_t i = 0; i < trials->count; i++) {
		trial_empty(trials->items[i]);
		free(trials->items[i]);
	}
	free(trials->items);
	map_free(&trials->by_id, NULL);
	map_free(&trials->by_finding, NULL);
}
