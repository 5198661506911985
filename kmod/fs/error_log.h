/* SPDX-License-Identifier: GPL-2.0 */
/* The default channel's last refused commands: error_log. Under ks_config_lock. */
#ifndef _KS_ERROR_LOG_H
#define _KS_ERROR_LOG_H

#include "lib/buf.h"

struct ks_channel;

void ks_error_log_add(const char *command, const char *reason);
int ks_error_log_print(struct ks_channel *channel, struct ks_buf *out);

#endif /* _KS_ERROR_LOG_H */
