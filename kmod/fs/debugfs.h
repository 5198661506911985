/* SPDX-License-Identifier: GPL-2.0 */
/* The default channel's files in debugfs. */
#ifndef _KS_DEBUGFS_H
#define _KS_DEBUGFS_H

struct ks_channel;

void ks_debugfs_init(struct ks_channel *channel);
void ks_debugfs_exit(void);

#endif /* _KS_DEBUGFS_H */
