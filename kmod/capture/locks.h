/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the locks that a root returns with. Inside the guard. */
#ifndef _KS_LOCKS_H
#define _KS_LOCKS_H

#include "call.h"

void ks_locks_hold(struct ks_stash *call, enum ks_link_kind kind, unsigned long lock);
void ks_locks_release(struct ks_tree *tree, unsigned long lock);
void ks_locks_note_held(struct ks_stash *root);

#endif /* _KS_LOCKS_H */
