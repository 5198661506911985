/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A lock-free set of the addresses whose release is worth a record. It never denies
 * having an address that was added. Once a bucket has overflowed, it claims to have
 * all of that bucket's, which costs records and loses nothing.
 */
#ifndef _KS_ADDRESSES_H
#define _KS_ADDRESSES_H

#include "lib/error.h"

struct ks_addresses;

struct ks_addresses *ks_addresses_create(struct ks_error *err);
void ks_addresses_free(struct ks_addresses *set);
void ks_addresses_clear(struct ks_addresses *set);
void ks_addresses_add(struct ks_addresses *set, unsigned long address);
bool ks_addresses_take(struct ks_addresses *set, unsigned long address);

#endif /* _KS_ADDRESSES_H */
