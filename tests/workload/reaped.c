// SPDX-License-Identifier: GPL-2.0
/*
 * reaped
 *
 * Forks 20 children that nobody waits for, so that each releases itself.
 */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
	signal(SIGCHLD, SIG_IGN);
	for (int i = 0; i < 20; i++)
		if (!fork())
			_exit(0);
	/* This fails, once they have all gone. */
	return wait(NULL) >= 0;
}
