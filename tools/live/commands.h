/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the commands that give the module a selection. */
#ifndef KRETSTACK_LIVE_COMMANDS_H
#define KRETSTACK_LIVE_COMMANDS_H

#include <stdio.h>
#include <sys/types.h>

#include "select/selection.h"

/* The task filter, each key after a space, to be freed. @child is a process to follow, or 0. */
char *task_settings(const struct filter *filter, pid_t child);

/* The settings of a set's "add", to be freed. */
char *set_settings(const struct set *set, uint32_t maxactive);

/* Each of these prints whole lines. */
void print_member(FILE *file, const struct target *target);
void print_members(FILE *file, struct selection *selection, const struct set *set);

#endif
