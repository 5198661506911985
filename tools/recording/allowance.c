// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "allowance.h"
#include "lib/headroom.h"
#include "lib/memory.h"
#include "lib/util.h"

#define MEMORY_BASE		(32 * MEGABYTE)
#define MEMORY_PER_FILE		MEGABYTE
#define MEMORY_PER_BYTE		256
/* The first bytes earn more, so that a tree of a million calls opens however well it packs. */
#define FIRST_BYTES		(32 * 1024ULL)
#define MEMORY_PER_FIRST_BYTE	4096
/* For the symbols and units of the kernel and its modules. */
#define MEMORY_FOR_LINES	(1024 * MEGABYTE)

/* The writer's level of zlib shrinks a block of zeroes 230 times. */
#define UNPACKED_BASE		(128 * MEGABYTE)
#define UNPACKED_PER_BYTE	512

/* A call takes 8 bytes or so, and its stack can fill a record. */
#define TEXT_BASE		(32 * MEGABYTE)
#define TEXT_PER_BYTE		16384

/* The limits above bound the reading and the printing. This one bounds the reasoning. */
#define SECONDS_BASE		10
#define BYTES_PER_SECOND	20000

#define TOO_MUCH "far out of proportion to its size; if you trust it, give --memory SIZE"

static _Atomic uint64_t seconds_allowed;
static _Atomic uint64_t seconds_used;
static _Atomic bool is_paused;

static void count_second(int signal UNUSED)
{
	static const char message[] =
		"kretstack: cannot finish the report: its CPU time is " TOO_MUCH "\n";

	if (is_paused || ++seconds_used < seconds_allowed)
		return;
	while (write(STDERR_FILENO, message, sizeof(message) - 1) < 0 && errno == EINTR)
		;
	_exit(EXIT_FAILURE);
}

/* It counts CPU time, so a slow disk or pipe, or a busy machine, adds none. */
static void set_timer(time_t seconds)
{
	setitimer(ITIMER_PROF, &(struct itimerval){ { seconds, 0 }, { seconds, 0 } }, NULL);
}

static char *describe_memory(const struct allowance *allowance)
{
	uint64_t megabytes = memory_limit() / MEGABYTE;

	if (memory_chosen())
		return xasprintf("it needs more than the %" PRIu64 " MB of --memory", megabytes);
	if (memory_limit() == allowance->available)
		return xasprintf("it needs more than the %" PRIu64 " MB of memory that can be spared here; --memory SIZE allows more",
				 megabytes);
	return xasprintf("it needs over %" PRIu64 " MB of memory, " TOO_MUCH, megabytes);
}

static int refuse_memory(void *owner)
{
	char *reason = describe_memory(owner);

	fail("cannot finish the report: %s", reason);
	free(reason);
	return -1;
}

static void grant(struct allowance *allowance)
{
	uint64_t memory = MEMORY_BASE + (allowance->lines ? MEMORY_FOR_LINES : 0) +
			  MEMORY_PER_FILE * allowance->files + MEMORY_PER_BYTE * allowance->stored +
			  MEMORY_PER_FIRST_BYTE * min_u64(allowance->stored, FIRST_BYTES);

	allowance->granted_for = allowance->stored;
	memory_set_limit(min_u64(memory, allowance->available));
	seconds_allowed = SECONDS_BASE + allowance->stored / BYTES_PER_SECOND;
}

void allowance_begin(struct allowance *allowance, bool lines)
{
	*allowance = (struct allowance){ .lines = lines,
					 .available = memory_chosen() ?: memory_headroom() / 4 * 3 };
	memory_begin(allowance->available, refuse_memory, allowance);
	if (memory_chosen())
		return;
	grant(allowance);
	seconds_used = 0;
	sigaction(SIGPROF, &(struct sigaction){ .sa_handler = count_second, .sa_flags = SA_RESTART },
		  NULL);
	set_timer(1);
}

void allowance_end(void)
{
	set_timer(0);
	memory_end();
}

char *allowance_check(struct allowance *allowance)
{
	uint64_t stored = allowance->stored;

	if (memory_level() == MEMORY_EXHAUSTED)
		return describe_memory(allowance);
	if (memory_chosen())
		return NULL;
	if (stored != allowance->granted_for)
		grant(allowance);
	if (allowance->unpacked > UNPACKED_BASE + UNPACKED_PER_BYTE * stored)
		return xasprintf("it unpacks to over %llu MB, " TOO_MUCH, allowance->unpacked / MEGABYTE);
	if (allowance->text > TEXT_BASE + TEXT_PER_BYTE * stored)
		return xasprintf("its calls refer to over %llu MB of names, " TOO_MUCH,
				 allowance->text / MEGABYTE);
	return NULL;
}

void allowance_pause(bool paused)
{
	is_paused = paused;
}
