// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "findings.h"

const char *const finding_names[NR_FINDING_KINDS] = {
	[FINDING_LEAK] = "leak", [FINDING_LEFT] = "left", [FINDING_LOCK] = "lock",
	[FINDING_WARNING] = "warning", [FINDING_HANG] = "hang", [FINDING_CRASH] = "crash",
};

static void finding_free(struct finding *finding)
{
	free(finding->text);
	if (finding->stack)
		stack_free(finding->stack);
}

void findings_add(struct findings *findings, struct finding finding)
{
	for (size_t i = 0; i < findings->count; i++) {
		if (finding_key(&findings->items[i]) == finding_key(&finding)) {
			finding_free(&finding);
			return;
		}
	}
	findings->items = xgrow(findings->items, findings->count, sizeof(*findings->items));
	findings->items[findings->count++] = finding;
}

bool findings_have(const struct findings *findings, enum finding_kind kind)
{
	for (size_t i = 0; i < findings->count; i++)
		if (findings->items[i].kind == kind && !findings->items[i].is_doubtful)
			return true;
	return false;
}

void findings_free(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++)
		finding_free(&findings->items[i]);
	free(findings->items);
	*findings = (struct findings){};
}
