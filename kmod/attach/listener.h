/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks the events, other than calls, that go into a channel's trees or end them. */
#ifndef _KS_LISTENER_H
#define _KS_LISTENER_H

#include "capture/call.h"

struct ks_listener;

struct ks_listener *ks_listener_create(struct ks_sink *sink, struct ks_error *err);
int ks_listener_hear_sleeps(struct ks_listener *listener, bool hear);
void ks_listener_retire(struct ks_listener *listener);

#endif /* _KS_LISTENER_H */
