/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers what runs inside a root. Inside the guard. */
#ifndef _KS_TREE_H
#define _KS_TREE_H

#include "call.h"

void ks_tree_open(struct ks_stash *root, struct pt_regs *regs);
enum ks_hooking ks_tree_enter(struct ks_stash *callee, struct pt_regs *regs,
			      struct ks_arrival arrival);
void ks_tree_leave(struct ks_stash *callee, u64 raw);
struct ks_stash *ks_tree_innermost(const struct ks_sink *sink, enum ks_context context);
struct ks_rec_node *ks_tree_note(struct ks_stash *call, enum ks_node_kind kind, size_t extra);
void ks_tree_pin(struct ks_stash *root);
bool ks_tree_find_room(struct ks_stash *call, size_t extra);
void ks_tree_note_failure(struct ks_stash *call, u32 hash);
void ks_tree_note_branch(struct ks_stash *call, const struct ks_rec_branch *hit);
unsigned int ks_tree_sign(struct ks_stash *root, s32 outcome);
bool ks_tree_close(struct ks_stash *root, s32 outcome, bool wanted);
void ks_tree_hand_over(struct ks_stash *root, struct ks_ring_tree *to);
void ks_tree_discard(struct ks_stash *root);

#endif /* _KS_TREE_H */
