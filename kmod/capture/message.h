/* SPDX-License-Identifier: GPL-2.0 */
/* Puts what the kernel says during a call into that call's tree. */
#ifndef _KS_MESSAGE_H
#define _KS_MESSAGE_H

#include "call.h"

struct fc_log;

void ks_message_on_console(void *sink, const char *text, size_t len);
void ks_message_on_extack(void *sink, const char *text);
void ks_message_on_mount_log(const struct ks_sink *sink, const struct fc_log *log);

#endif /* _KS_MESSAGE_H */
