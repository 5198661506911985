// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "answer/failures/forms.h"
#include "answer/failures/sense.h"
#include "lib/system.h"
#include "obstacle/grounds.h"
#include "probes.h"

#define NAMED_MOST	4
#define AWAIT_NS	(5 * NS_PER_S)
#define NAP_US		20000

bool tree_has_probe(const struct tree *tree)
{
	for (const struct node *node = tree->nodes; node < node_end(tree->nodes); node++)
		if (node_role(tree, node) == ROLE_PROBE)
			return true;
	return false;
}

static bool is_retry(const struct node *probe)
{
	for (; probe; probe = probe->parent)
		if (is_call_of(probe, "deferred_probe_work_func"))
			return true;
	return false;
}

/* Whenever any driver binds, the kernel tries all the devices that wait, and most wait on. */
static bool is_moot(const struct sightings *sightings, const struct failure *failure)
{
	const struct node *probe = failure_probe(failure);
	bool is_ours = probe && !is_retry(probe);

	if (!probe || failure->error != EPROBE_DEFER)
		return false;
	for_each_sighting(other, sightings) {
		if (other->role != ROLE_PROBE || call_argument(other->spot.node, 0) != call_argument(probe, 0))
			continue;
		/* The failure has the first of its calls, and the time of the last. */
		if (sighting_time(other) > failure->last_ns)
			return true;
		is_ours |= !is_retry(other->spot.node);
	}
	return !is_ours;
}

/* A module may have a driver for each of several buses, and be content if one finds its device. */
static bool has_been_tried(const struct sightings *sightings, const struct sighting *driver)
{
	for_each_sighting(sibling, sightings) {
		if (sibling->role != ROLE_DRIVER || sibling->spot.tree != driver->spot.tree)
			continue;
		for_each_sighting(probe, sightings)
			if (probe->role == ROLE_PROBE &&
			    call_argument(probe->spot.node, 1) == call_argument(sibling->spot.node, 0))
				return true;
	}
	return false;
}

static bool has_probe(const struct sightings *sightings, const struct node *device)
{
	for_each_sighting(probe, sightings)
		if (probe->role == ROLE_PROBE && call_argument(probe->spot.node, 0) == call_argument(device, 0))
			return true;
	return false;
}

static void name_devices(struct failure *failure, const struct sightings *sightings, const char *bus)
{
	for_each_sighting(device, sightings) {
		char *own_bus = device->role == ROLE_DEVICE ? clue_string(device->spot.node, "bus") : NULL;
		char *name = own_bus ? clue_string(device->spot.node, "device") : NULL;

		if (name && !strcmp(own_bus, bus) && !has_probe(sightings, device->spot.node) &&
		    failure->obstacles.count < NAMED_MOST)
			obstacles_add(&failure->obstacles, OBSTACLE_DEVICE, name,
				      "the command added the device \"%s\" to that bus, and no driver matched it", name);
		free(name);
		free(own_bus);
	}
}

static void add_unbound(const struct sightings *sightings, const struct sighting *driver, struct scanner *scanner)
{
	const struct node *call = driver->spot.node;
	struct failure failure = {
		.form = FAILED_UNBOUND, .tree = driver->spot.tree, .hidden = true,
		.cause = { .tree = driver->spot.tree, .failed = call, .origin = call },
	};
	char *bus = clue_string(call, "bus");

	failure_name_call(&failure);
	if (bus)
		name_devices(&failure, sightings, bus);
	failures_fold(&scanner->failures, &failure);
	free(bus);
}

void probes_judge(const struct sightings *sightings, struct scanner *scanner)
{
	for (struct failure *failure = scanner->failures.oldest; failure; failure = failure->newer)
		failure->is_moot = is_moot(sightings, failure);

	if (scanner->filter->nr_outcomes || scanner->analysis->some_probed)
		return;
	for_each_sighting(driver, sightings)
		if (driver->role == ROLE_DRIVER && !driver->spot.tree->linked && !node_failed(driver->spot.node) &&
		    !node_failed(tree_root(driver->spot.tree)) && !has_been_tried(sightings, driver))
			add_unbound(sightings, driver, scanner);
}

/* While a worker runs an item, its name has a plus and that of the queue. */
static bool may_be_probing(void)
{
	static const char *const queues[] = { "+async", "+events_unbound", "+events_dfl" };
	bool found = false;
	glob_t names;

	glob("/proc/[1-9]*/comm", GLOB_NOSORT, NULL, &names);
	for (size_t i = 0; i < names.gl_pathc && !found; i++) {
		char *name = read_line(names.gl_pathv[i]);

		for (size_t j = 0; name && !strncmp(name, "kworker/u", strlen("kworker/u")) && j < ARRAY_SIZE(queues); j++)
			found |= strstr(name, queues[j]) != NULL;
		free(name);
	}
	globfree(&names);
	return found;
}

void probes_await(void)
{
	uint64_t deadline = monotonic_ns() + AWAIT_NS;

	do
		usleep(NAP_US);
	while (may_be_probing() && monotonic_ns() < deadline);
}
