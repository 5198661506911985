// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "allocators.h"
#include "module.h"

/* The types that save argument @arg, counted from 1, as the last. */
static const char *types_up_to(size_t arg)
{
	static const char types[] = "void,void,void,void,void,void,void,ptr";

	return types + (KS_MAX_ARGS - arg) * strlen("void,");
}

/* A release counts whoever makes it, this program included, and its stack is of no use. */
int leaks_add_releases(struct session *session, const struct strings *patterns, size_t arg, bool watched)
{
	char *settings = xasprintf("depth=0 self=1 ret=void args=%s%s", types_up_to(arg),
				   watched ? " scope=release" : "");
	int count = session_add(session, &(struct group){
		.patterns = patterns, .settings = settings, .tag = GROUP_RELEASE,
		.all_tasks = true, .all_calls = true, .own_types = true, .optional = watched,
	});

	free(settings);
	return count < 0 ? -1 : 0;
}

static int add_known_releases(struct session *session)
{
	int ret = 0;

	for (unsigned int arg = 1; !ret && arg <= RELEASE_ARG_MOST; arg++) {
		struct strings patterns = {};

		allocators_list_releases(arg, &patterns);
		ret = leaks_add_releases(session, &patterns, arg, true);
		strings_free(&patterns);
	}
	return ret;
}

static int add_known_allocators(struct session *session)
{
	struct strings patterns = {};
	int count;

	allocators_list(&patterns);
	count = session_add(session, &(struct group){
		.patterns = &patterns, .tag = GROUP_ALLOCATE,
		.settings = "scope=allocate depth=127 ret=ptr args=u64,u64,u64,u64,u64,u64",
		.all_tasks = true, .all_calls = true, .own_types = true, .optional = true,
	});
	strings_free(&patterns);
	if (!count)
		return fail("this kernel's allocators are unknown; name them, and use --free");
	return count < 0 ? -1 : 0;
}

/* Its calls only mark where allocations count. A void function never fails, so none is sent. */
static int add_module(struct session *session, const char *module)
{
	char *glob = xasprintf("%s:*", module);
	int count = session_add(session, &(struct group){
		.patterns = &(struct strings){ &glob, 1 }, .tag = GROUP_MODULE,
		.settings = "scope=outer depth=127 ret=void errors=all",
		.all_tasks = true, .all_calls = true, .own_types = true, .optional = true,
	});

	free(glob);
	return count < 0 ? -1 : 0;
}

/* A load is held for only so long, and the module may be loaded already. */
static void probe_helpers_of_file(void *owner, const struct arming *arming)
{
	struct module_leaks *leaks = owner;
	struct catalog *catalog = &arming->selection->catalog;
	const struct module *module = module_get(&catalog->modules, leaks->watch.module, catalog->files);
	enum module_origin origin;
	char *path = leaks->late ? module_find(module->name, catalog->files, &origin) : NULL;

	leaks->helpers.watch = &leaks->watch;
	leaks->helpers.arming = arming;
	if (path || module->path)
		helpers_probe(&leaks->helpers, path ?: module->path);
	free(path);
}

/* Now the modules that it depends on are loaded, and it is known which build it is. */
static void probe_helpers_at_load(void *owner, const struct symbols *symbols UNUSED)
{
	struct module_leaks *leaks = owner;

	helpers_probe(&leaks->helpers, NULL);
}

int module_leaks_choose(struct module_leaks *leaks, struct session *session)
{
	const char *module = leaks->watch.module;

	leaks->late = module_is_loaded(module);
	if (!leaks->late && module_in_sysfs(module))
		return fail("%s is built into the kernel, and only a module can be watched", module);
	if (add_known_releases(session) || add_known_allocators(session))
		return -1;
	leaks->watch.kcore = kcore_open();
	session_when_armed(session, probe_helpers_of_file, leaks);
	session_watch_modules(session, probe_helpers_at_load, leaks);
	return add_module(session, module);
}

void module_leaks_take(struct module_leaks *leaks, const struct event *event)
{
	if (event->type == EVENT_ADDRESS)
		module_watch_address(&leaks->watch, event->address);
	else if (event->type == EVENT_CALL && event->call.probe->tag == GROUP_HELPER)
		module_watch_helper(&leaks->watch, &event->call);
	else if (event->type == EVENT_CALL)
		module_watch_allocation(&leaks->watch, &event->call);
	else if (event->type == EVENT_PROBE && event->probe->tag == GROUP_MODULE)
		map_put(&leaks->watch.symbols, event->probe->address, leaks);
	else if (event->type == EVENT_PROBE && event->probe->tag != GROUP_HELPER)
		strings_add(&leaks->probed, event->probe->function);
}

void module_leaks_free(struct module_leaks *leaks)
{
	helpers_free(&leaks->helpers);
	module_watch_free(&leaks->watch);
	strings_free(&leaks->probed);
}
