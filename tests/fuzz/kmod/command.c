// SPDX-License-Identifier: GPL-2.0
/* Any line is refused with a reason, or means something that prints and reads back. */

#include <stdint.h>

#include "../../unit/kmod/properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *broken;
	bool accepted;

	if (size > KS_LINE_MAX)
		return 0;

	broken = broken_property(data, size, &accepted);
	if (broken) {
		fprintf(stderr, "broken: %s\n", broken);
		abort();
	}
	return 0;
}
