// SPDX-License-Identifier: GPL-2.0
/* What a run has allocated or registered, and is still there. */
#include <inttypes.h>
#include <stdlib.h>

#include "fallible.h"
#include "rig.h"

static char *amount_of(const struct leak *leak)
{
	if (leak->unsized)
		return xasprintf("%" PRIu64 " object%s of %s", leak->count, plural(leak->count), leak->probe->function);
	return xasprintf("%" PRIu64 " byte%s of %s", leak->bytes, plural(leak->bytes), leak->probe->function);
}

static struct finding finding_of_leak(struct rig *rig, const struct leak *leak, const char *doubt)
{
	struct finding finding = {
		.kind = FINDING_LEAK, .identity = site_identity(&rig->subject, leak->call->stack),
		.stack = stack_copy(leak->call->stack), .is_doubtful = doubt,
	};
	char *amount = amount_of(leak), *site;

	site_add_lines(&rig->subject, finding.stack);
	site = site_words(&rig->subject, finding.stack);
	finding.text = xasprintf("%s from %s%s", amount, site, doubt ?: "");
	free(site);
	free(amount);
	return finding;
}

static const char *if_registrar(const char *function)
{
	const struct fallible *row = fallible_named(function);

	return row && row->undone_by ? function : NULL;
}

/* The function that the module called, if that registers something; or NULL. */
static const char *registrar_of(const struct rig *rig, const struct leak *leak)
{
	size_t site = site_index(&rig->subject, leak->call->stack);

	return if_registrar(leak->probe->function) ?:
	       if_registrar(site ? leak->call->stack->frames[site - 1].function : NULL);
}

static const char *doubt_about(const struct rig *rig, const struct leak *leak, bool is_loaded)
{
	if (is_loaded)
		return " may yet be freed, as the module stays loaded";
	if (rig->outcome->lost_calls)
		return " may have been freed in the calls that were lost";
	return leak->owner == OWNER_UNKNOWN ? " may be the kernel's own" : NULL;
}

void rig_list_remains(struct rig *rig, struct findings *findings)
{
	bool is_loaded = module_is_loaded(rig->subject.module);
	struct leak **leaks;

	if (!is_loaded && !rig->outcome->lost_calls)
		holdings_list_left(&rig->holdings, findings);
	module_watch_end(&rig->leaks.watch);
	leaks = ledger_leaks(&rig->ledger, UINT64_MAX);
	for (struct leak **leak = leaks; *leak; leak++) {
		const char *doubt = doubt_about(rig, *leak, is_loaded), *registrar;

		if ((*leak)->owner == OWNER_KERNEL)
			continue;
		registrar = doubt ? NULL : registrar_of(rig, *leak);
		findings_add(findings, registrar ? finding_of_left(&rig->subject, registrar, (*leak)->call->stack) :
						   finding_of_leak(rig, *leak, doubt));
	}
	free(leaks);
}
