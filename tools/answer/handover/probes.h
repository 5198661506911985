/* SPDX-License-Identifier: GPL-2.0 */
/* Why a driver has not bound: its probe can be put off, tried again, or never tried. */
#ifndef KRETSTACK_ANSWER_HANDOVER_PROBES_H
#define KRETSTACK_ANSWER_HANDOVER_PROBES_H

#include "answer/failures/scan.h"
#include "sightings.h"

bool tree_has_probe(const struct tree *tree);

/* At the end: sets aside the deferrals that are over or another's, and adds the drivers with no probe. */
void probes_judge(const struct sightings *sightings, struct scanner *scanner);

/* Gives the workers that run probes a few seconds to end. It is for the running kernel. */
void probes_await(void);

#endif
