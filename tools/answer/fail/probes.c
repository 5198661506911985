// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "expr/members.h"
#include "fallible.h"
#include "format/print.h"
#include "lib/parse.h"
#include "probes.h"
#include "select/btf_index.h"
#include "stream/handovers.h"

#define ANY_TASK	"pid= follow= comm= cgroup="

enum {
	SET_FALLIBLE, SET_LIBRARY, SET_FREES, SET_REGISTRATIONS, SET_UNDOINGS, SET_BINDINGS, SET_KOBJECTS, SET_PUTS,
	NR_SETS,
};

static const struct set_kind {
	const char *name;
	enum watched watched;
	const char *settings;
} kinds[NR_SETS] = {
	[SET_FALLIBLE] = { "%fallible", WATCHED_FALLIBLE, "scope=leaf fail=1 attach=shared depth=127 maxactive=1024" },
	/* These have no ftrace site. */
	[SET_LIBRARY] = { "%copies", WATCHED_FALLIBLE,
			  "scope=leaf fail=1 attach=kretprobe depth=127 maxactive=64 ret=u64 where=$arg3!=0" },
	[SET_FREES] = { "%frees", WATCHED_FREE, "scope=leaf depth=16 maxactive=1024 ret=void args=ptr,ptr" },
	[SET_REGISTRATIONS] = { "%registrations", WATCHED_REGISTRATION, "depth=16 maxactive=256" },
	[SET_UNDOINGS] = { "%undoings", WATCHED_UNDOING, "depth=0 maxactive=256 ret=void args=ptr,ptr" },
	[SET_BINDINGS] = { "%bindings", WATCHED_BINDING, "depth=0 maxactive=64 ret=s32" },
	/* Only fail=1 gives such functions a stack. No step has their path, so they never fail. */
	[SET_KOBJECTS] = { "%kobjects", WATCHED_REGISTRATION, "fail=1 attach=kretprobe depth=16 maxactive=64" },
	[SET_PUTS] = { "%puts", WATCHED_UNDOING, "fail=1 attach=kretprobe depth=0 maxactive=256 ret=void args=ptr,void" },
};

int fail_probes_choose(struct session *session)
{
	struct strings inside = {};
	int ret;

	for (const struct handover *row = handovers; row->steps; row++) {
		if (!strstr(row->steps, ".work=") && !strstr(row->steps, ".timer=") && !strstr(row->steps, ".mutex="))
			continue;
		for (size_t i = 0; i < ARRAY_SIZE(row->functions) && row->functions[i]; i++)
			strings_take(&inside, xasprintf(VMLINUX ":%s", row->functions[i]));
	}
	ret = session_add_trees(session, &(struct tree_settings){
		.inside = &inside, .inside_is_optional = true, .failures = true, .links = true,
	});
	strings_free(&inside);
	return ret < 0 ? -1 : 0;
}

/* Newer kernels number their flags by an enum. In those before, @old has always been the flag. */
static uint64_t flag_of(struct types *types, const char *bit, uint64_t old)
{
	struct ks_value value;

	return enumerator_search(types_index(types, NULL)->btf, 1, bit, &value) == 1 ? 1ULL << value.bits : old;
}

static bool is_size(const char *name)
{
	return name && (!strcmp(name, "size") || !strcmp(name, "len") || !strcmp(name, "n"));
}

char *fallible_condition(struct types *types, const struct fallible *row, const struct prototype *prototype,
			 const char *argument)
{
	struct strings tests = {};
	char *all;

	for (unsigned int i = 0; i < prototype->nr_args; i++) {
		const struct parameter *parameter = &prototype->args[i];
		uint64_t forbidden = 0;

		if (!strcmp(parameter->declared ?: "", "gfp_t"))
			forbidden = flag_of(types, "___GFP_NOFAIL_BIT", 0x8000) |
				    (row->flags & WAITS_FOR_ROOM ? flag_of(types, "___GFP_DIRECT_RECLAIM_BIT", 0x400) : 0);
		else if (!strcmp(parameter->declared ?: "", "slab_flags_t") && row->flags & MAY_PANIC)
			forbidden = flag_of(types, "_SLAB_PANIC", 0x40000);
		if (forbidden)
			strings_take(&tests, xasprintf("(%s%u&%" PRIu64 ")==0", argument, i + 1, forbidden));
		else if (row->flags & NEEDS_SIZE && is_size(parameter->name))
			strings_take(&tests, xasprintf("%s%u!=0", argument, i + 1));
	}
	all = strings_join(&tests, "&&");
	strings_free(&tests);
	return all;
}

/* A kernel may have changed what a function returns. */
static bool can_give(const struct fallible *row, enum ks_type type)
{
	if (row->gives == GIVES_ERRNO)
		return type == KS_TYPE_S32;
	if (row->gives == GIVES_ERR_PTR)
		return type == KS_TYPE_PTR;
	return row->gives && (type == KS_TYPE_PTR || type == KS_TYPE_U64 || type == KS_TYPE_PLAIN64);
}

/* What follows the function in its "member" command, to be freed. What it registers is known by its pointers. */
static char *settings_for(struct types *types, const struct fallible *row, const struct prototype *prototype)
{
	char *condition = can_give(row, prototype->ret.type) ? fallible_condition(types, row, prototype, "$arg") : NULL;
	struct rendering text;
	FILE *file = rendering_open(&text);

	fprintf(file, " ret=%s where=%s", type_name(prototype->ret.type), condition ?: "");
	for (unsigned int i = 0; row->undone_by && i < (row->flags & IS_KOBJECT ? 1 : prototype->nr_args); i++)
		fprintf(file, "%s%s", i ? "," : " args=", prototype->args[i].type == KS_TYPE_PTR ? "ptr" : "void");
	rendering_close(file);
	free(condition);
	return text.bytes;
}

static void add_function(struct fail_probes *probes, struct strings *members, const char *module, const char *name)
{
	char *spec = xasprintf("%s:%s", module ?: VMLINUX, name), *settings = NULL;
	const struct fallible *row = fallible_named(name);
	/* They may be written in assembly, and have no prototype. */
	bool is_copy = row && (row->gives == GIVES_UNREAD || row->gives == GIVES_UNWRITTEN);
	struct prototype *prototype = NULL;
	int set = -1;

	if (strings_contain(&probes->seen, spec)) {
		free(spec);
		return;
	}
	strings_take(&probes->seen, spec);
	if (row && !is_copy && (row->gives || row->undone_by))
		prototype = types_lookup(probes->types, NULL, module, name, NULL);

	if (!strcmp(name, DRIVER_PROBE)) {
		set = SET_BINDINGS;
	} else if (fallible_is_undone_by(NULL, name)) {
		set = strcmp(name, "kobject_put") ? SET_UNDOINGS : SET_PUTS;
	} else if (row && row->flags & (FREES_FIRST | FREES_SECOND)) {
		set = SET_FREES;
	} else if (is_copy || (prototype && can_give(row, prototype->ret.type))) {
		set = is_copy ? SET_LIBRARY : SET_FALLIBLE;
		strings_add(&probes->fallible, name);
	} else if (prototype && row->undone_by) {
		set = row->flags & IS_KOBJECT ? SET_KOBJECTS : SET_REGISTRATIONS;
	}
	if (prototype && set != SET_UNDOINGS)
		settings = settings_for(probes->types, row, prototype);
	if (set >= 0)
		strings_take(&members[set], xasprintf("%s%s", spec, settings ?: ""));
	free(settings);
	prototype_free(prototype);
}

static void add_basic(struct fail_probes *probes, struct strings *members)
{
	struct strings names = {};

	for (const struct fallible *row = fallibles; row->names; row++)
		if (row->flags & IS_BASIC)
			split_words(&names, row->names);
	for (size_t i = 0; i < names.count; i++) {
		char *newer = xasprintf("%s_noprof", names.items[i]);

		add_function(probes, members, NULL, names.items[i]);
		add_function(probes, members, NULL, newer);
		free(newer);
	}
	strings_free(&names);
	/* A timer that has run is no longer registered. */
	add_function(probes, members, NULL, "call_timer_fn");
	add_function(probes, members, NULL, DRIVER_PROBE);
}

static int send_set(struct channel *channel, const struct set_kind *kind, unsigned int batch,
		    const struct strings *members)
{
	struct rendering commands;
	FILE *file = rendering_open(&commands);
	struct refusal refusal;
	int ret;

	for (size_t i = 0; i < members->count; i++)
		fprintf(file, "member %s%u %s\n", kind->name, batch, members->items[i]);
	fprintf(file, "add %s%u " ANY_TASK " %s", kind->name, batch, kind->settings);
	rendering_close(file);
	ret = channel_try(channel, commands.bytes, &refusal);
	free(commands.bytes);
	/* These two say that none of a few functions is fit to be probed. */
	if (!ret || (kind != &kinds[SET_FALLIBLE] && (refusal.error == EOPNOTSUPP || refusal.error == EPERM)))
		return 0;
	return fail("cannot probe the functions that can fail: %s", refusal.reason);
}

void fail_probes_add(struct fail_probes *probes, struct channel *channel, const struct symbols *imports)
{
	struct strings members[NR_SETS] = {};

	add_basic(probes, members);
	for (size_t i = 0; i < imports->count; i++)
		add_function(probes, members, imports->items[i].module, imports->items[i].name);
	for (size_t i = 0; i < NR_SETS; i++) {
		if (members[i].count && !probes->failed)
			probes->failed = send_set(channel, &kinds[i], probes->batches, &members[i]);
		strings_free(&members[i]);
	}
	probes->batches++;
}

void fail_probes_free(struct fail_probes *probes)
{
	strings_free(&probes->seen);
	strings_free(&probes->fallible);
}

enum watched watched_as(const struct probe *probe)
{
	for (size_t i = 0; *probe->spec == '%' && i < NR_SETS; i++)
		if (!strncmp(probe->spec, kinds[i].name, strlen(kinds[i].name)))
			return kinds[i].watched;
	return WATCHED_OTHERWISE;
}
