/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that a failure is known to rest on, and the finders that look through them. */
#ifndef KRETSTACK_OBSTACLE_GROUNDS_H
#define KRETSTACK_OBSTACLE_GROUNDS_H

#include <stdlib.h>

#include "analysis/node.h"
#include "obstacle.h"
#include "stream/clues.h"

/* A check that fails and is then ignored, as many for capabilities are, is not among them. */
struct grounds {
	const struct inquiry *inquiry;
	const struct ks_rec_caller *caller;	/* NULL if it is not known */
	const struct node **calls;		/* the error's way up, then what the origin tested */
	size_t count;
};

void grounds_gather(struct grounds *grounds, const struct inquiry *inquiry);

static inline void grounds_free(struct grounds *grounds)
{
	free(grounds->calls);
}

/* Whether @node is a call of @function, or of the compiler's clone of it. */
bool is_call_of(const struct node *node, const char *function);
/* The first call of @function among them; or NULL. */
const struct node *grounds_find(const struct grounds *grounds, const char *function);
/* Argument @index of a call, from 0, as it was saved; 0 if it was not. */
uint64_t call_argument(const struct node *call, unsigned int index);

/* Each adds what it finds, if anything. */
void find_policy(struct obstacles *obstacles, const struct grounds *grounds);
void find_path(struct obstacles *obstacles, const struct grounds *grounds);
void find_mount_flag(struct obstacles *obstacles, const struct grounds *grounds);
void find_full_mount(struct obstacles *obstacles, const struct grounds *grounds);
void find_unmapped_id(struct obstacles *obstacles, const struct grounds *grounds);
void find_cut_write(struct obstacles *obstacles, const struct grounds *grounds);
void find_limits(struct obstacles *obstacles, const struct grounds *grounds);
void find_switches(struct obstacles *obstacles, const struct grounds *grounds);
void find_counted_limits(struct obstacles *obstacles, const struct grounds *grounds);
void find_capability(struct obstacles *obstacles, const struct grounds *grounds);
void find_earlier_error(struct obstacles *obstacles, const struct grounds *grounds);
void find_deferral(struct obstacles *obstacles, const struct grounds *grounds);
void find_mapping(struct obstacles *obstacles, const struct grounds *grounds);

/* The start of one of the call's paths, up to the component @name. To be freed; or NULL. */
char *path_up_to(const struct inquiry *inquiry, const char *name);

#endif
