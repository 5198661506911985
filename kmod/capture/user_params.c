// SPDX-License-Identifier: GPL-2.0
/*
 * A process can make a __user pointer hold any kernel address, and hand it over in an io_uring
 * request or a structure where no register shows it. The compiler drops the annotation, so the
 * build takes it from the headers of the kernel that the module is for: see user_params.awk.
 */

#include <linux/bsearch.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "user_params.h"

/* Sorted by name. */
static const struct declaration {
	const char *function;
	u8 params;
} declarations[] = {
#include <user_params.inc>
};

static int compare(const void *function, const void *declaration)
{
	return strcmp(function, ((const struct declaration *)declaration)->function);
}

/**
 * ks_user_params() - look up a function's __user parameters
 * @function: its name
 *
 * Context: Any.
 * Return: a bit for each; 0 if it has none, or if no public header declares it.
 */
u8 ks_user_params(const char *function)
{
	const struct declaration *found = bsearch(function, declarations, ARRAY_SIZE(declarations),
						  sizeof(*declarations), compare);

	return found ? found->params : 0;
}
