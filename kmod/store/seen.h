/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembers what has been reported of each process lately, so that a million calls of one kind
 * make one record. It may forget, which only repeats a record. It never remembers wrongly.
 */
#ifndef _KS_SEEN_H
#define _KS_SEEN_H

#include <linux/types.h>

#include "lib/error.h"

#define KS_SEEN_KEY_BITS	24

struct ks_seen;

struct ks_seen *ks_seen_create(struct ks_error *err);
void ks_seen_free(struct ks_seen *seen);
void ks_seen_clear(struct ks_seen *seen);
bool ks_seen_test_and_add(struct ks_seen *seen, pid_t process, u32 key);
void ks_seen_forget(struct ks_seen *seen, pid_t process);

#endif /* _KS_SEEN_H */
