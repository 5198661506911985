// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "allocators.h"
#include "format/print.h"
#include "helpers.h"
#include "imports.h"
#include "select/pattern.h"

/* Only the module's own calls keep an instance. There may be hundreds of the second kind of pool. */
#define SHARED_INSTANCES	4096
#define OWN_INSTANCES		64

/* The commands that make one set. */
struct batch {
	char name[32];
	struct rendering commands;
	FILE *file;
	size_t count;
};

static void batch_open(struct batch *batch, const char *scope, unsigned int number)
{
	snprintf(batch->name, sizeof(batch->name), "%%%s%u", scope, number);
	batch->file = rendering_open(&batch->commands);
	batch->count = 0;
}

/* The module searches the result if it is a ptr, and the memory behind each argument that is. */
static void batch_add(struct batch *batch, const char *spec, const struct signature *signature)
{
	fprintf(batch->file, "member %s %s ret=%s", batch->name, spec,
		signature->returns_address ? "ptr" : "void");
	for (size_t i = 0; i < HELPER_ARGS; i++)
		fprintf(batch->file, "%s%s", i ? "," : " args=", signature->args[i].size ? "ptr" : "void");
	putc('\n', batch->file);
	batch->count++;
}

static void batch_send(struct batch *batch, struct channel *channel, const char *settings,
		       unsigned int instances)
{
	struct refusal refusal;

	fprintf(batch->file, "add %s depth=0 pid= follow= comm= cgroup= maxactive=%u %s", batch->name,
		instances, settings);
	rendering_close(batch->file);
	/* The other two errors say that none of them is fit to be probed, as is usual for some. */
	if (batch->count && channel_try(channel, batch->commands.bytes, &refusal) &&
	    refusal.error != EOPNOTSUPP && refusal.error != EPERM)
		warning("cannot probe the functions that the module calls: %s", refusal.reason);
	free(batch->commands.bytes);
}

/*
 * A function with no ftrace site takes a breakpoint, in every task. So it is probed only if
 * BTF shows that it is C, and that it could allocate something and hand it over.
 */
static bool is_worth_a_breakpoint(const struct signature *signature)
{
	return signature->typed && signature->may_allocate && signature_can_hand_over(signature);
}

static void probe(struct helpers *helpers, const struct symbols *imports)
{
	const struct arming *arming = helpers->arming;
	struct channel *channel = arming->selection->catalog.channel;
	struct batch traceable, library;

	batch_open(&traceable, "helper", helpers->batches);
	batch_open(&library, "library", helpers->batches);
	for (size_t i = 0; i < imports->count; i++) {
		const struct symbol *import = &imports->items[i];
		char *spec = xasprintf("%s:%s", import->module ?: VMLINUX, import->name);

		if (!strings_contain(&helpers->probed, spec) && !allocator_named(import->name)) {
			struct signature signature = signature_of(&helpers->watch->types,
								  import->module, import->name);

			strings_add(&helpers->probed, spec);
			batch_add(&traceable, spec, &signature);
			if (is_worth_a_breakpoint(&signature))
				batch_add(&library, spec, &signature);
		}
		free(spec);
	}
	helpers->batches += !!traceable.count;

	/* The second set gets what the first has had to skip. */
	batch_send(&traceable, channel, "scope=helper", arming->shared ? SHARED_INSTANCES : OWN_INSTANCES);
	batch_send(&library, channel, "scope=library unique=1", OWN_INSTANCES);
}

void helpers_probe(struct helpers *helpers, const char *path)
{
	struct module_watch *watch = helpers->watch;
	struct symbols imports = {};
	struct strings names = {};

	if (path)
		imports_of_file(path, &names);
	if (!imports_find(watch->module, &names, &imports, &watch->symbols))
		probe(helpers, &imports);
	if (helpers->also)
		helpers->also(helpers->owner, helpers->arming->selection->catalog.channel, &imports);
	symbols_free(&imports);
	strings_free(&names);
}

void helpers_free(struct helpers *helpers)
{
	strings_free(&helpers->probed);
}

bool is_spec_of_helpers(const char *spec)
{
	return !fnmatch("%@(helper|library)*", spec, FNM_EXTMATCH);
}
