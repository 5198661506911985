/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What has happened to the objects that a run handed over. A worker's tree can come after that
 * of the call which waited for it, so they are kept for a while, in bounded memory.
 */
#ifndef KRETSTACK_ANSWER_HANDOVER_SIGHTINGS_H
#define KRETSTACK_ANSWER_HANDOVER_SIGHTINGS_H

#include "stream/graft.h"
#include "stream/handovers.h"
#include "stream/link.h"

struct sighting {
	enum role role;
	struct spot spot;		/* its tree is held */
	const struct node *link_node;	/* by which it is the run's; NULL in a system call's own tree */
	const struct ks_rec_link *link;	/* never NULL, but all zeroes then */
	bool used;			/* it has explained a failure */
};

/* All zeroes is none. */
struct sightings {
	struct sighting *items;		/* in the order in which their trees ended */
	size_t count;
	size_t nr_nodes;
	bool has_errors;		/* some were stored for a later call to find */
	bool has_forgotten;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): @name is one that it declares. */
#define for_each_sighting(name, of) \
	for (struct sighting *name = (of)->items; name && name < (of)->items + (of)->count; name++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint64_t sighting_time(const struct sighting *sighting)
{
	return sighting->spot.node->entry_ns;
}

/* That of a call in which "keep" has run; otherwise ROLE_NONE. */
enum role node_role(const struct tree *tree, const struct node *node);

void sightings_add(struct sightings *sightings, struct tree *tree);
bool sightings_are_full(const struct sightings *sightings);
/* Forgets the older half, and before that what is nobody's. */
void sightings_make_room(struct sightings *sightings);
/* NULL unless a tree with that id is kept. */
struct tree *sightings_tree(const struct sightings *sightings, uint64_t id);
void sightings_free(struct sightings *sightings);

#endif
