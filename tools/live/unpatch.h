/* SPDX-License-Identifier: GPL-2.0 */
/* Takes kprobes, whoever's they are, out of code that was read from the running kernel. */
#ifndef KRETSTACK_LIVE_UNPATCH_H
#define KRETSTACK_LIVE_UNPATCH_H

#include <stddef.h>
#include <stdint.h>

/* All zeroes is a new one. It opens what it needs when it is first used, and belongs to no session. */
struct unpatcher {
	struct unpatch_state *state;
};

/*
 * Puts the original bytes back into @bytes, which have just been read from @address. What
 * it cannot put back is left as breakpoints. It reports nothing.
 */
void unpatch(struct unpatcher *unpatcher, uint64_t address, uint8_t *bytes, size_t size);
void unpatcher_free(struct unpatcher *unpatcher);

#endif
