// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <string.h>

#include "run.h"
#include "select/symbols.h"
#include "select/types.h"

struct reader {
	struct live live;
	struct types types;
	struct symbols symbols;		/* read at first use */
	struct map prototypes;		/* by the probe's id */
};

static bool has_others_prototype(struct reader *reader, const struct probe *probe)
{
	if (!reader->symbols.count && symbols_read(&reader->symbols, "/proc/kallsyms"))
		return false;
	types_learn_order(&reader->types, probe->module, &reader->symbols);
	return types_misplaced(&reader->types, probe->module, probe->function);
}

/* Names the arguments, and reads a value that was left as auto by its real type. */
static void add_types(struct reader *reader, struct probe *probe)
{
	struct prototype *prototype;

	if (probe->prototype || probe->ambiguous)
		return;
	/* The module may have been rebuilt since its BTF was read. */
	if (probe->module)
		types_forget(&reader->types, probe->module);
	if (!probe->syscall && has_others_prototype(reader, probe))
		return;
	prototype = probe->syscall ? types_lookup_syscall(&reader->types, probe->function) :
		    types_lookup(&reader->types, NULL, probe->module, probe->function, NULL);
	if (!prototype)
		return;
	map_put(&reader->prototypes, probe->id, prototype);
	probe->prototype = prototype;
	if (probe->ret == KS_TYPE_AUTO)
		probe->ret = prototype->ret.type;
}

static int annotate(void *owner, struct event *event)
{
	if (event->type == EVENT_PROBE)
		add_types(owner, event->probe);
	return 1;
}

static void release_prototype(void *prototype)
{
	prototype_free(prototype);
}

/* Returns how many functions the default channel has armed, or -1. */
static int count_armed(void)
{
	int result, specs = 0, functions = 0;
	unsigned int flags = 0;
	struct channel stats;
	struct event event;

	result = channel_open(&stats, DEBUGFS_DIR "/stats_raw", O_RDONLY);
	if (result)
		return result < 0 ? fail("cannot open %s: %m", stats.path) : -1;
	while ((result = channel_answer(&stats, &event)) > 0) {
		if (event.type == EVENT_STATS) {
			specs++;
			functions += (int)event.stats.functions;
		} else if (event.type == EVENT_CHANNEL) {
			flags = event.channel->rec.flags;
		}
	}
	channel_close(&stats);
	if (result)
		return -1;
	if (flags & KS_CHANNEL_COUNTING)
		return fail("the default channel keeps totals and no calls; they are in %s",
			    DEBUGFS_DIR "/counts");
	if (!specs)
		warning("the default channel has no probes; use 'kretstack trace', or write a function's name to "
			DEBUGFS_DIR "/control");
	else if (!(flags & KS_CHANNEL_RUNNING))
		warning("the default channel is stopped; write 'start' to " DEBUGFS_DIR "/control");
	return functions;
}

static int read_channel(struct live *live, const struct options *options, struct printer *printer)
{
	int ret, functions = count_armed();
	struct output out;

	if (functions < 0 || output_open(&out, &options->output))
		return -1;
	ret = live_begin(live);
	if (!ret)
		ret = live_guard(live);
	if (!ret) {
		note("tracing %d function%s", functions, plural(functions));
		ret = consume(&printer->consumer, &live->source, &out);
	}
	return output_close(&out) ? -1 : ret;
}

static int run(const struct options *options)
{
	struct printer printer = printer_new(options);
	struct reader reader = {};
	int result;

	if (live_open(&reader.live, &options->session.live, false))
		return -1;
	reader.live.annotate = annotate;
	reader.live.owner = &reader;
	printer.filter = &options->filter;
	printer.consumer.summary.default_channel = true;
	result = read_channel(&reader.live, options, &printer);
	live_close(&reader.live);
	summary_print(&printer.consumer.summary);
	summary_free(&printer.consumer.summary);
	map_free(&reader.prototypes, release_prototype);
	types_free(&reader.types);
	symbols_free(&reader.symbols);
	return result;
}

const struct command command_read = {
	.name = "read",
	.usage = "[OPTIONS]",
	.summary = "show the calls of the probes that insmod or the control file set up",
	.help = "It takes the records out of the default channel, until Ctrl-C. Filters apply to\n"
		"what it shows, and change nothing in the kernel.\n",
	.examples = "  modprobe kretstack probes=path_openat\n"
		    "  kretstack read --errors -d 10s -f json\n",
	.options = OPTS_OUTCOME | OPTS_MIN_TIME | OPTS_TASK | OPTS_DURATION | OPTS_LIMIT |
		   OPTS_OUTPUT | OPTS_FORMAT | OPTS_LINES | OPTS_TOTALS | OPTS_TIMELINE,
	.no_operands = true,
	.run = run,
};
