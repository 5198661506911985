// SPDX-License-Identifier: GPL-2.0
#include "format/json.h"
#include "print.h"

static const char *const verdicts[] = { [FAIL_CLEAN] = "clean", [FAIL_FOUND] = "findings", [FAIL_UNSURE] = "unsure" };

void fail_print_json_trial(FILE *file, const struct campaign *campaign, const struct trial *trial)
{
	fputs("{\"type\":\"trial\"", file);
	json_string_member(file, "id", trial->id);
	json_string_member(file, "function", trial_function(trial));
	json_number_member(file, "faults", trial->faults);
	fprintf(file, ",\"reached\":%s", trial->state == TRIAL_DONE ? "true" : "false");
	if (campaign->rig.subject.module)
		fprintf(file, ",\"direct\":%s", trial->is_direct ? "true" : "false");
	if (trial->status < 0)
		fputs(",\"status\":null", file);
	else
		json_number_member(file, "status", trial->status);
	fputs(",\"findings\":[", file);
	for (size_t i = 0; i < trial->findings.count; i++) {
		const struct finding *finding = &trial->findings.items[i];

		fprintf(file, "%s{\"kind\":\"%s\"", i ? "," : "", finding_names[finding->kind]);
		json_string_member(file, "text", finding->text);
		if (finding->stack)
			json_stack(file, finding->stack);
		putc('}', file);
	}
	putc(']', file);
	json_strings_member(file, "same_as", &trial->same_as);
	if (trial_is_unsure(trial))
		json_string_member(file, "unsure", fail_doubt(trial));
	json_stack(file, trial->stack);
	fputs("}\n", file);
}

void fail_print_json(FILE *file, const struct fail_report *report)
{
	const struct fail_totals *totals = &report->totals;

	for (size_t i = 0; i < report->unreached.count; i++) {
		fputs("{\"type\":\"unreached\"", file);
		json_string_member(file, "function", report->unreached.calls[i]->frames[0].function);
		json_stack(file, report->unreached.calls[i]);
		fputs("}\n", file);
	}
	fputs("{\"type\":\"fail_total\"", file);
	json_string_member(file, "verdict", verdicts[totals->verdict]);
	json_number_member(file, "trials", totals->trials);
	json_number_member(file, "handled", totals->handled);
	json_number_member(file, "findings", totals->findings);
	json_number_member(file, "unsure", totals->unsure);
	json_number_member(file, "untried", totals->untried);
	json_number_member(file, "unreached", report->unreached.count);
	json_strings_member(file, "notes", &report->campaign->doubts);
	fputs("}\n", file);
}
