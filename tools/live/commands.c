// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "expr/plan.h"
#include "format/print.h"

/* As many arguments as a function of a module that loads later can have saved. */
#define LATE_ARGS "str,str,str,ptr,ptr,ptr,ptr,ptr"

static void print_call_filter(FILE *file, const struct filter *filter)
{
	char buffer[OUTCOME_NAME_SIZE];

	if (filter->errors && !filter->nr_outcomes)
		fputs(" errors=all", file);
	for (size_t i = 0; i < filter->nr_outcomes; i++)
		fprintf(file, "%s%s", i ? "," : " errors=",
			outcome_name(filter->outcomes[i], buffer));
	if (filter->min_ns)
		fprintf(file, " min_us=%llu", (filter->min_ns + NS_PER_US - 1) / NS_PER_US);
}

char *task_settings(const struct filter *filter, pid_t child)
{
	struct rendering text;
	FILE *file = rendering_open(&text);

	for (size_t i = 0; i < filter->nr_pids; i++)
		fprintf(file, "%s%u", i ? "," : " pid=", filter->pids[i]);
	if (filter->nr_pids && filter->follow)
		fputs(" follow=1", file);
	if (!filter->nr_pids && child)
		fprintf(file, " pid=%d follow=1", child);
	if (filter->comm)
		fprintf(file, " comm=\"%s\"", filter->comm);
	if (filter->cgroup)
		fprintf(file, " cgroup=\"%s\"", filter->cgroup);
	rendering_close(file);
	return text.bytes;
}

static void print_given_types(FILE *file, const struct probe_settings *probe)
{
	struct strings types = {};

	if (probe->ret)
		fprintf(file, " ret=%s", probe->ret);
	if (probe->args && probe->arg_types)
		split_words(&types, probe->arg_types);
	for (size_t i = 0; i < types.count; i++)
		fprintf(file, "%s%s", i ? "," : " args=", types.items[i]);
	strings_free(&types);
}

char *set_settings(const struct set *set, uint32_t maxactive)
{
	const struct group *group = &set->group;
	struct rendering text;
	FILE *file = rendering_open(&text);

	fprintf(file, "maxactive=%u unique=1", maxactive);
	if (set->probe.depth != DEPTH_FULL)
		fprintf(file, " depth=%d", set->probe.depth);
	print_given_types(file, &set->probe);
	if (!group->all_calls)
		print_call_filter(file, set->probe.filter);
	if (group->all_tasks)
		fputs(" pid= follow= comm= cgroup=", file);
	if (*group->settings)
		fprintf(file, " %s", group->settings);
	rendering_close(file);
	return text.bytes;
}

void print_member(FILE *file, const struct target *target)
{
	const struct prototype *prototype = target->prototype;
	const struct set *set = target->set;
	unsigned int nr_args = prototype && set_has_typed_args(set) ? prototype->nr_args : 0;
	/* For what precedes the name, or else the types, whose names are shorter than a set's. */
	char line[(KS_MAX_ARGS + 2) * sizeof(set->name)], *end;

	if (target->left_out) {
		if (target->function && set->follows_modules)
			fprintf(file, "omit %s %s:%s\n", set->name, target->module ?: VMLINUX,
				target->function);
		return;
	}
	end = stpcpy(stpcpy(line, "member "), set->name);
	/* A bare name would also mean its namesakes in modules. */
	end = stpcpy(end, target->module || strchr(target->spec, '@') ? " " : " " VMLINUX ":");
	fwrite_unlocked(line, 1, end - line, file);
	fputs_unlocked(target->spec, file);

	end = line;
	if (prototype && !set->has_own_ret)
		end = stpcpy(stpcpy(end, " ret="), type_name(prototype->ret.type));
	for (unsigned int i = 0; i < nr_args; i++)
		end = stpcpy(i ? stpcpy(end, ",") : stpcpy(end, " args="), type_name(prototype->args[i].type));
	fwrite_unlocked(line, 1, end - line, file);
	if (target->plan)
		fputs_unlocked(target->plan, file);
	putc_unlocked('\n', file);
}

static void print_omit(FILE *file, const struct set *set, const struct pattern *exclude)
{
	const char *module = exclude->module ?: "*";
	char *clones = pattern_clones(exclude);

	if (exclude->address)
		fprintf(file, "omit %s %s@%" PRIx64 "\n", set->name, exclude->function,
			exclude->address);
	else
		fprintf(file, "omit %s %s:%s\n", set->name, module, exclude->function);
	if (clones && !exclude->address)
		fprintf(file, "omit %s %s:%s\n", set->name, module, clones);
	free(clones);
}

/* A stash has room for the largest arguments among the first members. This matches none. */
static void print_room(FILE *file, const struct set *set)
{
	char *plan = plan_late_room(set);

	fprintf(file, "member %s kretstack:room%s%s\n", set->name,
		set_has_typed_args(set) ? " args=" LATE_ARGS : "", plan);
	free(plan);
}

void print_members(FILE *file, struct selection *selection, const struct set *set)
{
	bool has_glob = false;

	for (size_t i = 0; i < selection->count; i++) {
		if (selection->targets[i]->set != set)
			continue;
		print_member(file, selection->targets[i]);
		has_glob |= !selection->targets[i]->function;
	}
	for (size_t i = 0; has_glob && i < set->excludes.count; i++) {
		const struct pattern *exclude = &set->excludes.items[i];

		/* The module refuses a glob on a built-in module. */
		if (!exclude->module || !strcmp(exclude->module, VMLINUX) ||
		    follows_modules(&selection->catalog, exclude))
			print_omit(file, set, exclude);
	}
	if (set->follows_modules && (set_has_typed_args(set) || set_has_expressions(set)))
		print_room(file, set);
}
