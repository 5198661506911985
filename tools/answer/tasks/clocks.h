/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler's clocks, by which a task's last run is dated. Each CPU has its own. */
#ifndef KRETSTACK_ANSWER_TASKS_CLOCKS_H
#define KRETSTACK_ANSWER_TASKS_CLOCKS_H

#include "lib/map.h"
#include "lib/util.h"

#define TIME_UNKNOWN UINT64_MAX

/* Fills an empty map, for map_free() with free(). Without debugfs it stays empty. */
void clocks_read(struct map *clocks);

/* How long ago @ns was on that CPU's clock, or TIME_UNKNOWN. */
uint64_t clocks_age(const struct map *clocks, unsigned int cpu, uint64_t ns);

/* The time in a line "KEY : MILLISECONDS.NANOSECONDS" that starts at @line. */
bool clocks_parse(const char *line, const char *key, uint64_t *ns);

#endif
