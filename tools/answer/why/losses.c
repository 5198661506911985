// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <string.h>

#include "format/json.h"
#include "format/text.h"
#include "live/session.h"
#include "losses.h"
#include "stream/flaws.h"

static const struct {
	const char *key;	/* in JSON */
	const char *brief;	/* in the first line */
	const char *unit;	/* what is counted, or NULL */
	const char *cause;
	const char *remedy;
} kinds[NR_LOSSES] = {
	[LOSS_CUT_RECORDING] = {
		"cut_recording", "the recording is cut", NULL,
		"the recording is cut short or damaged",
		"copy the whole file, or record again",
	},
	[LOSS_PROBES_OFF] = {
		"probes_off", "probes were switched off", NULL,
		"calls went unseen while kernel.ftrace_enabled or kprobes/enabled was 0",
		"leave both at 1 during the run",
	},
	[LOSS_THROTTLED] = {
		"throttled", "tracing stopped early", NULL,
		"calls went unseen once the probes had taken too much of a CPU",
		"raise --max-cpu, or name the system call",
	},
	[LOSS_INSTANCES] = {
		"instances", "calls were missed", "call",
		"missed, as too many were open at once",
		"raise --maxactive",
	},
	[LOSS_BUFFER] = {
		"buffer", "calls were dropped", "call",
		"dropped, as the buffer was full",
		"raise --buffer, or name the system call",
	},
	[LOSS_TOOL_MEMORY] = {
		"tool_memory", "calls were dropped", "call",
		"dropped, as the tool had used up its budget of memory",
		"raise --memory, or name the system call",
	},
	[LOSS_TREE_SIZE] = {
		"tree_size", "a tree was cut", "tree",
		"cut at the most that one may take",
		"raise --tree-size",
	},
	[LOSS_TREE_MEMORY] = {
		"tree_memory", "a tree was cut", "tree",
		"cut, as open and unread trees had taken all their memory",
		"raise --tree-size, or name the system call",
	},
	[LOSS_STACKS] = {
		"stacks", "stacks were lost", "call",
		"kept without a stack, as the table of stacks was full",
		"raise --stacks",
	},
	[LOSS_TOO_MANY] = {
		"too_many_failures", "failures were left out", "failure",
		"only counted, as too many differed to keep them all",
		"name the system call, or give --errno",
	},
	[LOSS_NO_MODEL] = {
		"unexplained", "failures were left out", "call",
		"only counted as the repeat of an earlier one that was not kept",
		"name the system call",
	},
};

static void add_tree(struct losses *losses, const struct tree *tree)
{
	losses->counts[LOSS_TREE_SIZE] += !!(tree->flags & KS_TREE_TOO_BIG);
	losses->counts[LOSS_TREE_MEMORY] += !!(tree->flags & KS_TREE_NO_ROOM);
	for (const struct node *node = tree->nodes + 1; node < node_end(tree->nodes); node++)
		losses->counts[LOSS_STACKS] += node_is_call(node) && node->stack == tree->no_stack;
}

/* The other flaws are about what a file has in addition. */
static bool loses_calls(const struct flaw *flaw)
{
	return !strcmp(flaw->reason, "cut") || !strcmp(flaw->reason, "damaged") ||
	       !strcmp(flaw->reason, "lacks_calls");
}

void losses_add(struct losses *losses, const struct event *event)
{
	if (event->type == EVENT_CALL && event->call.tree) {
		add_tree(losses, event->call.tree);
	} else if (event->type == EVENT_LOSS) {
		losses->counts[LOSS_BUFFER] += event->loss->dropped + event->loss->overwritten;
	} else if (event->type == EVENT_STATS) {
		/* A call that is missed inside another probe's handler is not the task's own. */
		losses->counts[LOSS_INSTANCES] += event->stats.missed_pool;
		losses->counts[LOSS_TOOL_MEMORY] += event->stats.dropped_memory;
		if (event->stats.tag == TAG_CALLEE)
			losses->missed_callees += event->stats.missed_pool + event->stats.missed_depth;
	} else if (event->type == EVENT_CHANNEL) {
		losses->counts[LOSS_PROBES_OFF] |= !!(event->channel->rec.flags & KS_CHANNEL_BLIND);
		losses->counts[LOSS_THROTTLED] |= !!(event->channel->rec.flags & KS_CHANNEL_THROTTLED);
	} else if (event->type == EVENT_FLAW && loses_calls(event->flaw)) {
		losses->counts[LOSS_CUT_RECORDING] = 1;
	}
}

void losses_finish(struct losses *losses, const struct scanner *scanner)
{
	losses->counts[LOSS_TOO_MANY] = scanner->failures.forgotten;
	losses->counts[LOSS_NO_MODEL] = scanner->unexplained;
}

static enum loss first_loss(const struct losses *losses)
{
	enum loss loss = 0;

	while (loss < NR_LOSSES && !losses->counts[loss])
		loss++;
	return loss;
}

bool losses_any(const struct losses *losses)
{
	return first_loss(losses) < NR_LOSSES;
}

void losses_print_doubt(const struct losses *losses, struct output *out)
{
	if (!losses_any(losses))
		return;
	text_style(out, STYLE_BAD);
	fprintf(out->file, "uncertain, as %s:", kinds[first_loss(losses)].brief);
	text_style(out, STYLE_PLAIN);
	putc(' ', out->file);
}

void losses_print_notes(const struct losses *losses, struct output *out)
{
	for (enum loss loss = 0; loss < NR_LOSSES; loss++) {
		uint64_t count = losses->counts[loss];

		if (!count)
			continue;
		fputs("note: ", out->file);
		if (kinds[loss].unit)
			fprintf(out->file, "%" PRIu64 " %s%s ", count, kinds[loss].unit,
				count == 1 ? " was" : "s were");
		fprintf(out->file, "%s; %s\n", kinds[loss].cause, kinds[loss].remedy);
	}
}

void losses_print_json(const struct losses *losses, FILE *file)
{
	if (!losses_any(losses))
		return;
	fputs(",\"uncertain\":true,\"losses\":[", file);
	for (enum loss loss = 0; loss < NR_LOSSES; loss++) {
		if (!losses->counts[loss])
			continue;
		fprintf(file, "%s{\"cause\":\"%s\"", loss == first_loss(losses) ? "" : ",",
			kinds[loss].key);
		if (kinds[loss].unit)
			json_number_member(file, "count", losses->counts[loss]);
		json_string_member(file, "remedy", kinds[loss].remedy);
		putc('}', file);
	}
	putc(']', file);
}
