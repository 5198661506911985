// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "lib/util.h"
#include "sightings.h"

#define MAX_SIGHTINGS	2048
#define MAX_NODES	100000
/* Of one tree. When a device dies, the first errors tell as much as the rest. */
#define MAX_IN_TREE	64

static const struct ks_rec_link no_link;

enum role node_role(const struct tree *tree, const struct node *node)
{
	const struct node *flagged = node->parent ? node : tree_link(tree);
	const struct handover *row;

	if (!flagged || !(flagged->flags & KS_NODE_KEPT) || !node_is_call(node))
		return ROLE_NONE;
	row = handover_of(node->probe->function, NULL, NULL);
	return row ? row->role : ROLE_NONE;
}

static const struct node *first_link(const struct tree *tree, const struct node *call)
{
	const struct node *first = node_first_child(call);

	return first && first->kind == KS_NODE_LINK && node_link(first) ? first : tree_link(tree);
}

static void add(struct sightings *sightings, enum role role, struct tree *tree, const struct node *node)
{
	const struct node *link = first_link(tree, node);

	if (!sightings->count || sightings->items[sightings->count - 1].spot.tree != tree)
		sightings->nr_nodes += tree->nr_nodes;
	sightings->items = xreallocarray(sightings->items, sightings->count + 1, sizeof(*sightings->items));
	sightings->items[sightings->count++] = (struct sighting){
		.role = role, .spot = { tree_hold(tree), node }, .link_node = link,
		.link = node_link(link) ?: &no_link,
	};
	sightings->has_errors |= role == ROLE_FILE_ERROR || role == ROLE_SOCKET_ERROR || role == ROLE_DROP;
}

void sightings_add(struct sightings *sightings, struct tree *tree)
{
	size_t most = sightings->count + MAX_IN_TREE;

	if (tree_link(tree) && !node_role(tree, tree_root(tree)))
		add(sightings, ROLE_WORK, tree, tree_root(tree));
	for (const struct node *node = tree->nodes; node < node_end(tree->nodes) && sightings->count < most; node++) {
		enum role role = node_role(tree, node);

		if (role)
			add(sightings, role, tree, node);
	}
}

bool sightings_are_full(const struct sightings *sightings)
{
	return sightings->count > MAX_SIGHTINGS || sightings->nr_nodes > MAX_NODES;
}

static bool is_nobodys(const struct sighting *sighting)
{
	return sighting->link_node && !sighting->link->call;
}

/* A driver's fate is judged at the end, by all of its probes. */
static bool is_about_driver(const struct sighting *sighting)
{
	return sighting->role >= ROLE_PROBE;
}

static bool is_passing(const struct sighting *sighting)
{
	return !is_about_driver(sighting);
}

/* Forgets the older half of those that @goes chooses, or of all if it is NULL. */
static void forget(struct sightings *sightings, bool (*goes)(const struct sighting *sighting))
{
	size_t chosen = 0, kept = 0;

	for_each_sighting(sighting, sightings)
		chosen += !goes || goes(sighting);
	chosen = (chosen + 1) / 2;
	sightings->nr_nodes = 0;
	for_each_sighting(sighting, sightings) {
		if (chosen && (!goes || goes(sighting))) {
			tree_release(sighting->spot.tree);
			chosen--;
			continue;
		}
		if (!kept || sightings->items[kept - 1].spot.tree != sighting->spot.tree)
			sightings->nr_nodes += sighting->spot.tree->nr_nodes;
		sightings->items[kept++] = *sighting;
	}
	sightings->count = kept;
	sightings->has_forgotten = true;
}

static bool is_nearly_full(const struct sightings *sightings)
{
	return sightings->count > MAX_SIGHTINGS / 4 * 3 || sightings->nr_nodes > MAX_NODES / 4 * 3;
}

void sightings_make_room(struct sightings *sightings)
{
	forget(sightings, is_nobodys);
	if (is_nearly_full(sightings))
		forget(sightings, is_passing);
	while (is_nearly_full(sightings))
		forget(sightings, NULL);
}

struct tree *sightings_tree(const struct sightings *sightings, uint64_t id)
{
	for_each_sighting(sighting, sightings)
		if (sighting->spot.tree->id == id)
			return sighting->spot.tree;
	return NULL;
}

void sightings_free(struct sightings *sightings)
{
	for_each_sighting(sighting, sightings)
		tree_release(sighting->spot.tree);
	free(sightings->items);
}
