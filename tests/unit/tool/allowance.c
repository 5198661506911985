// SPDX-License-Identifier: GPL-2.0
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/memory.h"
#include "lib/util.h"
#include "recording/allowance.h"

#undef fail
#include <cmocka.h>

struct run {
	unsigned int seconds;
	uint64_t stored;
	bool paused;
	bool chosen;
};

/* Each of the timer's signals stands for a second of CPU time. */
static int status_after(struct run run)
{
	struct allowance allowance;
	int status;

	if (!fork()) {
		signal(SIGPROF, SIG_IGN);
		memory_choose(run.chosen ? 100 * MEGABYTE : 0);
		allowance_begin(&allowance, false);
		allowance.stored = run.stored;
		free(allowance_check(&allowance));
		allowance_pause(run.paused);
		while (run.seconds--)
			raise(SIGPROF);
		_exit(EXIT_SUCCESS);
	}
	wait(&status);
	assert_true(WIFEXITED(status));
	return WEXITSTATUS(status);
}

static void cpu_time_is_in_proportion_to_the_bytes_read(void **state UNUSED)
{
	assert_int_equal(status_after((struct run){ .seconds = 8 }), 0);
	assert_int_equal(status_after((struct run){ .seconds = 10 }), 1);
	assert_int_equal(status_after((struct run){ .seconds = 58, .stored = 1000000 }), 0);
	assert_int_equal(status_after((struct run){ .seconds = 60, .stored = 1000000 }), 1);
	assert_int_equal(status_after((struct run){ .seconds = 60, .paused = true }), 0);
	assert_int_equal(status_after((struct run){ .seconds = 60, .chosen = true }), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cpu_time_is_in_proportion_to_the_bytes_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
