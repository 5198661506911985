/* SPDX-License-Identifier: GPL-2.0 */
/* The commands that take the address of an instruction. Under ks_config_lock. */
#ifndef _KS_CHANNEL_BRANCH_H
#define _KS_CHANNEL_BRANCH_H

#include "channel.h"

int ks_branch_add(struct ks_channel *channel, const struct ks_command *cmd, struct ks_error *err);
int ks_branch_originals(const struct ks_command *cmd, struct ks_buf *originals,
			struct ks_error *err);

#endif /* _KS_CHANNEL_BRANCH_H */
