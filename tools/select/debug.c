// SPDX-License-Identifier: GPL-2.0
#include "debug.h"
#include "stream/host.h"

struct image *debug_image(struct debug_files *debug, const char *module)
{
	if (!debug->opened) {
		debug->opened = true;
		debug->lines = lines_open(debug->settings);
		builds_watch(&debug->builds, debug->settings->modules);
		host_describe(&debug->host);
	}
	if (!debug->lines)
		return NULL;
	return lines_image(debug->lines, &debug->builds, &debug->host, module ?: BUILD_KERNEL);
}

struct image *debug_image_if_asked(struct debug_files *debug, const char *module)
{
	if (!debug->settings->enabled && !debug->settings->vmlinux)
		return NULL;
	return debug_image(debug, module);
}

void debug_files_free(struct debug_files *debug)
{
	lines_close(debug->lines);
	builds_free(&debug->builds);
	*debug = (struct debug_files){ .settings = debug->settings };
}
