/* SPDX-License-Identifier: GPL-2.0 */
/* Follows failures into other tasks and interrupts, and finds those that no call has failed of. */
#ifndef KRETSTACK_ANSWER_HANDOVER_FOLLOW_H
#define KRETSTACK_ANSWER_HANDOVER_FOLLOW_H

#include "answer/failures/scan.h"
#include "sightings.h"

/* All zeroes, but for the scanner, is a new one. */
struct follower {
	struct scanner *scanner;
	struct sightings sightings;
};

/* Takes every tree, and gives the scanner those that it should have. */
void follower_add(struct follower *follower, struct tree *tree);
/* Follows the failures so far, as when the code of a module is about to be replaced. */
void follower_catch_up(struct follower *follower);
/* Call it once, after the last tree. */
void follower_finish(struct follower *follower);
void follower_free(struct follower *follower);

/* Whether a device or a driver was registered, whose probe may still be running. */
bool follower_expects_probes(const struct follower *follower);

#endif
