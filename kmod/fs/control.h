/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the commands that are written to a channel. */
#ifndef _KS_CONTROL_H
#define _KS_CONTROL_H

#include "stream.h"

/* One for each open file. Under ks_config_lock, which the functions take. */
struct ks_control {
	struct ks_channel *channel;
	struct ks_stream *answers;	/* NULL on the default channel, which has error_log */
	unsigned int nr_checks;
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
