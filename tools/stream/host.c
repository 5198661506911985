// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "host.h"
#include "lib/system.h"
#include "lib/util.h"

int64_t monotonic_shift_ns(void)
{
	char *line = read_line("/proc/self/timens_offsets"), *rest;
	int64_t seconds, shift = 0;

	if (line && !strncmp(line, "monotonic", strlen("monotonic"))) {
		seconds = strtoll(line + strlen("monotonic"), &rest, 10);
		shift = seconds * (int64_t)NS_PER_S + strtoll(rest, NULL, 10);
	}
	free(line);
	return shift;
}

void host_describe(struct host *host)
{
	char *boot_id = read_line("/proc/sys/kernel/random/boot_id");
	int64_t shift_ns = monotonic_shift_ns();
	struct utsname names;

	uname(&names);
	snprintf(host->name, sizeof(host->name), "%s", names.nodename);
	snprintf(host->release, sizeof(host->release), "%s", names.release);
	snprintf(host->machine, sizeof(host->machine), "%s", names.machine);
	snprintf(host->boot_id, sizeof(host->boot_id), "%s", boot_id ?: "");
	host->realtime_offset_ns = (int64_t)(realtime_ns() - monotonic_ns()) + shift_ns;
	free(boot_id);
}
