/* SPDX-License-Identifier: GPL-2.0 */
/* What each command does. */
#ifndef _KS_VERBS_H
#define _KS_VERBS_H

#include "stream.h"

/* Under ks_config_lock. @answers is NULL on the default channel. */
int ks_verbs_run(struct ks_channel *channel, const struct ks_command *cmd,
		 struct ks_stream *answers, struct ks_error *err);

#endif /* _KS_VERBS_H */
