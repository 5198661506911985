// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clocks.h"

#define SCHED_DEBUG "/sys/kernel/debug/sched/debug"

bool clocks_parse(const char *line, const char *key, uint64_t *ns)
{
	size_t length = strlen(key);
	char *end;

	if (strncmp(line, key, length))
		return false;
	line += length + strspn(line + length, " ");
	if (*line != ':')
		return false;
	*ns = strtoull(line + 1, &end, 10) * NS_PER_MS;
	if (*end != '.')
		return false;
	*ns += strtoull(end + 1, NULL, 10);
	return true;
}

/*
 * clock_task is the run queue's clock less the time of interrupts and of the hypervisor.
 * Both stand still while the CPU idles, so the lag is applied to the present time.
 */
void clocks_read(struct map *clocks)
{
	uint64_t now = 0, clock = 0, clock_task, cpu = 0;
	FILE *file = fopen(SCHED_DEBUG, "re");
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return;
	while (getline(&line, &size, file) > 0) {
		if (!strncmp(line, "cpu#", strlen("cpu#")))
			cpu = strtoul(line + strlen("cpu#"), NULL, 10);
		clocks_parse(line, "cpu_clk", &now);
		clocks_parse(line, "  .clock", &clock);
		if (now && clocks_parse(line, "  .clock_task", &clock_task)) {
			clock_task += now - clock;
			free(map_put(clocks, cpu, xmemdup(&clock_task, sizeof(clock_task))));
		}
	}
	free(line);
	fclose(file);
}

uint64_t clocks_age(const struct map *clocks, unsigned int cpu, uint64_t ns)
{
	const uint64_t *now = map_get(clocks, cpu);

	if (!now || !ns)
		return TIME_UNKNOWN;
	return *now > ns ? *now - ns : 0;
}
