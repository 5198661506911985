/* SPDX-License-Identifier: GPL-2.0 */
/* From a row of the hand-overs, by way of BTF, to a function's link setting. */
#ifndef KRETSTACK_EXPR_LINKS_H
#define KRETSTACK_EXPR_LINKS_H

#include "access.h"
#include "stream/handovers.h"

/* To be freed; NULL if the function lacks the parameter or a member that the row needs. */
char *link_for(const struct handover *row, const struct scope *scope);

#endif
