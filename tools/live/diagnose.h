/* SPDX-License-Identifier: GPL-2.0 */
/* Why the tool cannot work on this host. Commands and doctor share the answers. */
#ifndef KRETSTACK_LIVE_DIAGNOSE_H
#define KRETSTACK_LIVE_DIAGNOSE_H

#include "stream/channel.h"

/* Each returns NULL if all is well; otherwise a cause and its remedy, to be freed. */
char *diagnose_privileges(void);
char *diagnose_lockdown(void);
char *diagnose_ftrace(void);
char *diagnose_kprobes(void);
char *diagnose_debugfs(void);
/* Loads the module if need be. */
char *diagnose_module(void);
char *diagnose_version(const char *module_version);
char *diagnose_open(const char *path, int error);

/* Opens one of the module's files on a host that passes those. Returns 0, or -1 after reporting. */
int connect_module(struct channel *channel, const char *path, int flags);

/*
 * Has the channel use the attachment @wanted, which may be NULL for the best there is.
 * Returns 1 if functions will share a kretprobe, 0 if not, or -1 after reporting.
 * @obstacle, to be freed, is what forced kretprobes on it, or NULL.
 */
int choose_attachment(struct channel *channel, const char *wanted, char **obstacle);

/* Why functions cannot share a kretprobe, to be freed; or NULL. */
char *diagnose_sharing(struct channel *channel);

/* At any level. */
bool is_locked_down(void);

#endif
