// SPDX-License-Identifier: GPL-2.0
/*
 * Runs "kretstack report" on the input. One that does not start as a recording
 * is made the contents of a good block, since no mutation survives a checksum.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "cmd/command.h"
#include "format/output.h"
#include "recording/layout.h"

#define RECORDING "tests/recordings/v1.ks"

static void put(int fd, const void *bytes, size_t size)
{
	if (write(fd, bytes, size) != (ssize_t)size)
		abort();
}

static void put_as_block(int fd, const uint8_t *data, size_t size)
{
	const struct file_header header = { RECORDING_MAGIC, RECORDING_VERSION };
	uLongf stored = compressBound(size);
	uint8_t *bytes = xcalloc(1, stored);

	compress2(bytes, &stored, data, size, Z_NO_COMPRESSION);
	put(fd, &header, sizeof(header));
	put(fd, &(struct block_header){ stored, ~stored }, sizeof(struct block_header));
	put(fd, bytes, stored);
	free(bytes);
}

static void report(const char *path, unsigned int choice, bool why)
{
	char *argv[5] = { "report", (char *)path, "-o", "/dev/null", NULL };
	struct options options;

	options_parse(&options, &command_report, ARRAY_SIZE(argv) - 1, argv);
	options.view = choice & 1 ? VIEW_TRACE : VIEW_COUNT;
	options.output.weight = choice & 2 ? WEIGHT_TIME : WEIGHT_CALLS;
	options.filter.errors = choice & 4;
	for (unsigned int i = 0; i <= choice >> 5 && formats[i]; i++)
		options.output.format = formats[i];
	if ((choice & 24) == 24)
		strings_add(&options.operands, RECORDING);
	if (why) {
		options.view = VIEW_WHY;
		options.output.format = choice & 1 ? &format_text : &format_json;
		options.all = choice & 2;
	}
	command_report.run(&options);
	options_free(&options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	unsigned int choice = crc32(0, data, size) % (5 << 5);
	int fd = memfd_create("recording", 0);
	char *path = xasprintf("/proc/self/fd/%d", fd);

	if (size && *data == (uint8_t)*RECORDING_MAGIC)
		put(fd, data, size);
	else
		put_as_block(fd, data, size);
	report(path, choice, false);
	report(path, choice & 7, true);
	free(path);
	close(fd);
	return 0;
}
