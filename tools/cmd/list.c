// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "format/json.h"
#include "format/text.h"
#include "live/diagnose.h"
#include "select/prototype.h"
#include "select/selection.h"

#define SPEC_WIDTH_MOST 48

static int by_spec(const void *a, const void *b)
{
	return strcmp((*(struct target *const *)a)->spec, (*(struct target *const *)b)->spec);
}

static void print_json(FILE *file, const struct target *target, const char *prototype)
{
	fputs("{\"type\":\"function\"", file);
	json_string_member(file, "spec", target->spec);
	if (target->function)
		json_string_member(file, "function", target->function);
	if (target->module)
		json_string_member(file, "module", target->module);
	json_number_member(file, "functions", target->functions);
	json_string_member(file, "ret", type_name(prototype ? target->prototype->ret.type :
							      KS_TYPE_AUTO));
	json_string_member(file, prototype ? "prototype" : "untyped", prototype ?: target->untyped);
	if (prototype && target->prototype->ret_unknown)
		json_string_member(file, "ret_unknown", target->prototype->ret_unknown);
	if (prototype && target->prototype->args_unknown)
		json_string_member(file, "args_unknown", target->prototype->args_unknown);
	fputs(target->waiting ? ",\"waiting\":true}\n" : "}\n", file);
}

/* All but the spec is a comment, so that the list can be edited and given to --from. */
static void print_text(struct output *out, const struct target *target, const char *prototype,
		       int width)
{
	fprintf(out->file, "%-*s  ", width, target->spec);
	text_style(out, STYLE_DIM);
	fputs("# ", out->file);
	if (prototype)
		text_name(out->file, prototype);
	else
		fprintf(out->file, "no prototype, as %s", target->untyped);
	if (prototype && target->prototype->ret_unknown)
		fprintf(out->file, "; result unknown, as %s", target->prototype->ret_unknown);
	if (prototype && target->prototype->args_unknown)
		fprintf(out->file, "; arguments unknown, as %s", target->prototype->args_unknown);
	if (target->functions > 1)
		fprintf(out->file, " (%zu functions)", target->functions);
	if (target->module && !strchr(target->spec, ':'))
		fprintf(out->file, " [%s]", target->module);
	text_style(out, STYLE_PLAIN);
	fputc('\n', out->file);
}

static size_t print_targets(struct output *out, struct selection *selection)
{
	size_t functions = 0, width = 0;

	qsort(selection->targets, selection->count, sizeof(void *), by_spec);
	for (size_t i = 0; i < selection->count; i++) {
		size_t length = strlen(selection->targets[i]->spec);

		if (length > width && length <= SPEC_WIDTH_MOST)
			width = length;
	}
	for (size_t i = 0; i < selection->count; i++) {
		const struct target *target = selection->targets[i];
		char *prototype;

		/* A MODULE:GLOB whose functions are listed. */
		if (!target->function && !target->untyped)
			continue;
		prototype = target->prototype ?
				    prototype_declare(target->prototype, target->function) :
				    NULL;
		if (out->settings.format == &format_json)
			print_json(out->file, target, prototype);
		else
			print_text(out, target, prototype, (int)width);
		functions += target->functions;
		free(prototype);
	}
	return functions;
}

static int list(struct selection *selection, const struct options *options)
{
	int added = selection_add(selection, &(struct group){ .patterns = &options->operands });
	const struct strings *skipped = &selection->skipped;
	struct output out;
	size_t functions;

	if (added < 0 || output_open(&out, &options->output))
		return -1;
	/* A list of nothing is a failure, which leaves an old file as it was. */
	if (added)
		output_begin(&out);
	functions = print_targets(&out, selection);
	if (output_close(&out))
		return -1;
	selection_advise(selection);
	for (size_t i = 0; i < skipped->count; i++)
		note("skipped: %s", skipped->items[i]);
	note("%zu function%s, %zu skipped", functions, plural(functions), skipped->count);
	return added ? 0 : -1;
}

static const struct pattern *first_match(const struct patterns *list, const struct symbol *symbol)
{
	for (size_t i = 0; i < list->count; i++)
		if (pattern_matches(&list->items[i], symbol->module, symbol->name))
			return &list->items[i];
	return NULL;
}

/* For completion, which must not load a module and may not be root. */
static int list_names(struct catalog *catalog, const struct options *options)
{
	const struct symbols *symbols = catalog_symbols(catalog);
	struct patterns wanted = {}, excludes = {};
	struct output out;

	if (!symbols || output_open(&out, &options->output))
		return -1;
	output_begin(&out);
	patterns_parse(&wanted, &options->operands);
	patterns_parse(&excludes, &options->probe.excludes);
	for (size_t i = 0; i < symbols->count; i++) {
		const struct symbol *symbol = &symbols->items[i];
		const struct pattern *match = first_match(&wanted, symbol);

		if (!match || first_match(&excludes, symbol))
			continue;
		if (match->module)
			fprintf(out.file, "%s:", symbol->module ?: VMLINUX);
		fprintf(out.file, "%s\n", symbol->name);
	}
	patterns_free(&wanted);
	patterns_free(&excludes);
	return output_close(&out);
}

static int run(const struct options *options)
{
	struct channel channel = { .fd = -1 };
	struct selection selection = {
		.settings = &options->probe,
		.catalog = { .files = &options->modules, .channel = &channel,
			     .debug.settings = &options->lines },
	};
	char *obstacle = NULL;
	int result = -1;

	if (options->names && options->output.format != &format_text)
		return usage_error(options, "this list has no -f %s", options->output.format->name);
	if (options->names)
		result = list_names(&selection.catalog, options);
	else if (!connect_module(&channel, KS_DEVICE, O_RDWR))
		result = choose_attachment(&channel, NULL, &obstacle) < 0 ? -1 :
									    list(&selection, options);
	free(obstacle);
	channel_close(&channel);
	selection_free(&selection);
	return result;
}

const struct command command_list = {
	.name = "list",
	.usage = "PATTERN... [OPTIONS]",
	.summary = "show what would be probed, with prototypes, and probe nothing",
	.help = "What is skipped goes to standard error, each with its reason. The list itself can\n"
		"be edited and given to --from.\n",
	.examples = "  kretstack list 'vfs_*' -x '*xattr*'\n"
		    "  kretstack list 'ext4:*' > functions.txt\n",
	.options = OPTS_SELECT | OPTS_LIST | OPTS_OUTPUT | OPTS_FORMAT,
	.operand = "PATTERN",
	.run = run,
};
