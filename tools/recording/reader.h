/* SPDX-License-Identifier: GPL-2.0 */
/* A recording as a source of events. */
#ifndef KRETSTACK_RECORDING_READER_H
#define KRETSTACK_RECORDING_READER_H

#include <stdio.h>

#include "allowance.h"
#include "stream/source.h"

/*
 * Takes @file over, and reads as far as the host. A recording that is cut short
 * or damaged gives its events up to that place, a warning and EVENT_FLAW.
 * Returns NULL after saying why the file is refused.
 */
struct source *reader_open(FILE *file, const char *name, struct allowance *allowance);

/* Frees the source with its probes and stacks. */
void reader_close(struct source *source);

#endif
