/* SPDX-License-Identifier: GPL-2.0 */
/* Keys under which equal answers fold. */
#ifndef KRETSTACK_FINGERPRINT_H
#define KRETSTACK_FINGERPRINT_H

#include "stream/model.h"

#define FINGERPRINT_START 0xcbf29ce484222325ULL

uint64_t fingerprint_number(uint64_t hash, uint64_t number);

/* By names and offsets, so a stack is the same after its module is loaded somewhere else. */
uint64_t fingerprint_call_site(uint64_t hash, const struct call *call);

#endif
