// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "allocators.h"
#include "pair.h"

/* What kmalloc(0) returns. */
#define ZERO_SIZE_PTR 16

static bool holds_pointer(enum ks_type type)
{
	return type == KS_TYPE_AUTO || type >= KS_TYPE_S64;
}

/* A release saves its pointer as its last argument. What has no prototype is trusted. */
static bool passes_pointer(const struct probe *probe)
{
	const struct parameter *parameter = probe_parameter(probe, probe->nr_args - 1);

	if (probe->tag == GROUP_ALLOCATE)
		return holds_pointer(probe->ret);
	if (parameter)
		return holds_pointer(parameter->type);
	return !probe->prototype || probe->prototype->more_args;
}

/* To be freed. */
static char *why_unfit(const struct probe *probe)
{
	if (probe->tag == GROUP_ALLOCATE)
		return xasprintf("%s returns no pointer, so its calls are left out", probe->function);
	return xasprintf("argument %u of %s %s; choose one with --free %s,arg=N", probe->nr_args,
			 probe->function,
			 probe_parameter(probe, probe->nr_args - 1) ? "is no pointer" : "does not exist",
			 probe->function);
}

void pair_take_probe(struct pair *pair, const struct probe *probe)
{
	char *reason;

	if (passes_pointer(probe)) {
		pair->has_fit_release |= probe->tag == GROUP_RELEASE;
		return;
	}
	pair->unfit = xgrow(pair->unfit, pair->nr_unfit, sizeof(void *));
	pair->unfit[pair->nr_unfit++] = probe;
	reason = why_unfit(probe);
	warning("%s", reason);
	free(reason);
}

/* An unfit function's register can hold the pointer by chance, which must not count. */
void pair_take_call(struct pair *pair, const struct call *call)
{
	if (!passes_pointer(call->probe))
		return;
	if (call->probe->tag == GROUP_RELEASE) {
		ledger_release(pair->ledger, call, call->args[call->probe->nr_args - 1].raw);
	} else if (call->value.outcome == KS_OUTCOME_OK) {
		if (ledger_allocate(pair->ledger, call, SIZE_UNKNOWN, OWNER_CALLER))
			pair->report->idle = false;
		else if ((int64_t)call->raw > 0 && call->raw != ZERO_SIZE_PTR)
			pair->numbers++;
	}
}

/* A glob may match functions that pass no pointer. One that the user has named must pass one. */
void pair_take_stats(struct pair *pair, const struct stats *stats)
{
	for (size_t i = 0; !stats->from_glob && i < pair->nr_unfit; i++) {
		const struct probe *probe = pair->unfit[i];
		char *reason;

		if (strcmp(probe->spec, stats->spec) != 0)
			continue;
		reason = why_unfit(probe);
		strings_add_once(leaks_notes_for(pair->report, probe->tag), reason);
		free(reason);
	}
}

void pair_end(struct pair *pair)
{
	struct leak_report *report = pair->report;

	if (!pair->has_fit_release && !report->unpaired.count)
		leaks_note(&report->unpaired, "no --free function that takes a pointer was probed");
	if (pair->numbers)
		leaks_note(&report->unwatched, "%" PRIu64 " call%s returned a number that is no address",
			   pair->numbers, plural(pair->numbers));
}

void pair_free(struct pair *pair)
{
	free(pair->unfit);
}
