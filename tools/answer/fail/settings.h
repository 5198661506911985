/* SPDX-License-Identifier: GPL-2.0 */
/* What the command line says of the trials. */
#ifndef KRETSTACK_ANSWER_FAIL_SETTINGS_H
#define KRETSTACK_ANSWER_FAIL_SETTINGS_H

#include <stdint.h>

/* A number that was not given is 0, and a string NULL. */
struct campaign_settings {
	const char *only;		/* the start of each part of an id */
	const char *journal;
	uint64_t timeout_ns;
	uint32_t trials;
	uint32_t faults;		/* in one trial */
	uint32_t nth;
};

#endif
