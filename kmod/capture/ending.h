/* SPDX-License-Identifier: GPL-2.0 */
/* At the return of a root, gathers what a reader needs to tell whether a process died of it. */
#ifndef _KS_ENDING_H
#define _KS_ENDING_H

#include "call.h"

enum ks_role ks_ending_role(const struct ks_site *site);

/* Inside the guard. */
bool ks_ending_close_root(struct ks_stash *root, u64 raw, bool wanted);
void ks_ending_note_return(struct ks_stash *stash, u64 raw, bool kept);

#endif /* _KS_ENDING_H */
