// SPDX-License-Identifier: GPL-2.0

#include <linux/compiler.h>

#include "decoy.h"

/* Shared pools are registered here. Nobody calls it. */
noinline void ks_decoy_anchor(void)
{
	barrier();
}

/* The canary's handler sets *@seen. */
noinline void ks_decoy_canary(bool *seen)
{
	barrier_data(seen);
}

/* For the self-test. On x86-64 the last argument is passed on the stack. */
noinline unsigned long ks_decoy_sum(unsigned long a, unsigned long b, unsigned long c,
				    unsigned long d, unsigned long e, unsigned long f,
				    unsigned long g)
{
	barrier();
	return a + b + c + d + e + f + g;
}
