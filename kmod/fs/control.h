/* SPDX-License-Identifier: GPL-2.0 */
/* Cuts what is written to a channel into lines, and runs them. */
#ifndef _KS_CONTROL_H
#define _KS_CONTROL_H

#include "stream.h"

/* One for each open file. */
struct ks_control {
	struct ks_channel *channel;
	struct ks_stream *answers;	/* NULL on the default channel, which has error_log */

	/* Guards the rest. It is held for a whole write, and ks_config_lock for each line. */
	struct mutex lock;
	u64 ticket;			/* the reaper's, after this file last gave it work */
	unsigned int nr_unreaped;	/* lines that did, since it was last waited for */
	size_t len;
	char line[KS_LINE_MAX + 1];	/* written so far */
	char words[KS_LINE_MAX + 1];	/* a copy for the parser to cut up */
	struct ks_command cmd;
	struct ks_error err;
};

struct ks_control *ks_control_create(struct ks_channel *channel, struct ks_stream *answers);
void ks_control_free(struct ks_control *control);
ssize_t ks_control_write(struct ks_control *control, const char __user *src, size_t count);
int ks_control_flush(struct ks_control *control);

#endif /* _KS_CONTROL_H */
