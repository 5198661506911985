// SPDX-License-Identifier: GPL-2.0
/*
 * opens N [PATH]
 *
 * Fails to open PATH (/no/such/file) N times, as fast as it can. It is linked
 * statically, so it opens nothing else.
 */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
	const char *path = argc > 2 ? argv[2] : "/no/such/file";

	if (count <= 0)
		errx(2, "usage: opens N [PATH]");
	while (count--)
		if (open(path, O_RDONLY) >= 0)
			errx(1, "%s exists", path);
	return 0;
}
