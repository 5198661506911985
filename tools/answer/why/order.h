/* SPDX-License-Identifier: GPL-2.0 */
/* The order in which failures are listed. It does not choose a command's answer: ending.h does. */
#ifndef KRETSTACK_ANSWER_WHY_ORDER_H
#define KRETSTACK_ANSWER_WHY_ORDER_H

#include "answer/failures/failures.h"

/*
 * Gives an array to free(), that ends with NULL, of the failures that differ in a way that
 * matters. The counts of the others are added to those. @first may be NULL. Call it once.
 */
struct failure **failures_in_order(struct failures *failures, struct failure *first);

#endif
