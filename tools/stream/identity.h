/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What makes two calls come by the same path, for totals and for every answer. It is a
 * 64-bit hash of names and offsets, and not of addresses, so a path keeps its identity
 * after a reboot or after its module is loaded somewhere else.
 */
#ifndef KRETSTACK_STREAM_IDENTITY_H
#define KRETSTACK_STREAM_IDENTITY_H

#include "model.h"

/* The hash of the stack's frames is kept in @stack, so they must not change afterwards. */
uint64_t path_identity(const struct probe *probe, struct stack *stack);

/* What tells functions of one name apart on any boot; 0 if the name is unique. */
uint64_t namesake_key(const struct probe *probe);

/* Makes the identity of something larger, such as a path together with an outcome. */
uint64_t identity_add(uint64_t identity, uint64_t number);
/* The same with a name, which may be NULL. */
uint64_t identity_of_name(uint64_t identity, const char *name);

#endif
