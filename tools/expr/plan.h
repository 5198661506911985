/* SPDX-License-Identifier: GPL-2.0 */
/* Gives each function the fetch and where settings that --args, --arg, --by and --where need. */
#ifndef KRETSTACK_EXPR_PLAN_H
#define KRETSTACK_EXPR_PLAN_H

#include "select/selection.h"

/*
 * Plans the targets of @set, and leaves out those of a glob that lack something.
 * Returns how many functions remain, or -1 after reporting.
 */
int plan_set(struct selection *selection, struct set *set);

/* The same for one function of a module that is being loaded. */
void plan_late(struct selection *selection, struct target *target);

/* The keys that give a set's stashes room for the plans of later functions. To be freed. */
char *plan_late_room(const struct set *set);

#endif
