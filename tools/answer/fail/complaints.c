// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "complaints.h"
#include "stream/identity.h"

static bool matches(const char *line, const char *glob)
{
	return !fnmatch(glob, line, FNM_EXTMATCH);
}

/* These say more than the line of die() that may follow. */
static bool is_prelude_to_death(const char *line)
{
	return matches(line, "@(BUG: |kernel BUG at |Unable to handle kernel )*");
}

/* How WARN(), BUG(), the page fault handler, the sanitizers, lockdep and the watchdogs begin. */
static bool is_title(const char *line)
{
	return is_prelude_to_death(line) ||
	       matches(line, "?(watchdog: |rcu: )@(WARNING: |BUG: |BUG |UBSAN: |INFO: @(task|rcu|trying|possible))*");
}

/* die() counts its calls, as in "Oops: 0002 [#1] SMP". */
static bool is_death(const char *line)
{
	return matches(line, "*: +([0-9a-f]) \\[#+([0-9])\\]*");
}

/* Tasks, CPUs and addresses differ from one run to the next. */
static uint64_t identity_of(const char *title, const char *place)
{
	char *copy = xstrdup(strstr(title, " at ") ?: title), *rest = copy;
	uint64_t identity = identity_of_name(0, place ?: "");

	for (const char *word; (word = strsep(&rest, " "));)
		if (strchr(word, '+') || strchr(word, '.') || !word[strcspn(word, "0123456789")])
			identity = identity_of_name(identity, word);
	free(copy);
	return identity;
}

static void end_report(struct complaints *report)
{
	const char *at = report->title ? strstr(report->title, " at ") : NULL;
	bool is_warn = at && matches(report->title, "WARNING: CPU: *");

	if (report->title)
		findings_add(report->findings, (struct finding){
			.kind = report->is_oops ? FINDING_CRASH : FINDING_WARNING,
			.identity = identity_of(report->title, report->place),
			.text = xasprintf("%s%s%s%s%s%s", report->message ?: "", report->message ? ": " : "",
					  is_warn ? "WARNING" : "", is_warn ? at : report->title,
					  report->place ? ", under " : "", report->place ?: ""),
			.damages = report->is_oops,
		});
	free(report->title);
	free(report->message);
	free(report->place);
	report->title = report->message = report->place = NULL;
	report->is_oops = false;
}

/* " mine_probe+0x4c/0x90 [mine]", or the same after "RIP: 0010:". One after "?" is only a guess. */
static char *module_frame(const char *line, const char *module)
{
	const char *name = matches(line, "RIP: *") ? strrchr(line, ':') + 1 : line + strspn(line, " ");
	char *glob = xasprintf("+([A-Za-z0-9_.])+0x+([0-9a-f])/0x+([0-9a-f]) \\[%s[] ]*", module);
	bool found = matches(name, glob);

	free(glob);
	return found ? xstrndup(name, strcspn(name, "/")) : NULL;
}

void complaints_take_line(struct complaints *complaints, const char *line)
{
	bool is_cut = strstr(line, "[ cut here ]");
	char *message = complaints->last_line;

	complaints->last_line = complaints->follows_cut && !is_title(line) ? xstrdup(line) : NULL;
	complaints->follows_cut = is_cut;
	if (is_cut || strstr(line, "---[ end trace")) {
		end_report(complaints);
	} else if (is_title(line) || (is_death(line) && !is_prelude_to_death(complaints->title ?: ""))) {
		end_report(complaints);
		complaints->title = xstrdup(line);
		complaints->message = message;
		message = NULL;
	} else if (complaints->title && !complaints->place && complaints->module) {
		complaints->place = module_frame(line, complaints->module);
	}
	complaints->is_oops |= is_death(line);
	free(message);
}

void complaints_end(struct complaints *complaints)
{
	end_report(complaints);
	free(complaints->last_line);
	complaints->last_line = NULL;
	complaints->follows_cut = false;
}
