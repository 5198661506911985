// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "lib/system.h"
#include "lib/util.h"

#define SIGNAL_STATUS	128
#define EXIT_WAIT_NS	(3 * NS_PER_S)

static int cannot_run(const char *name)
{
	int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;

	fail("cannot run %s: %m", name);
	return status;
}

static _Noreturn void exec_when_released(const char *program, char **argv, bool output_to_stderr,
					 pid_t parent)
{
	/* If the tool dies while it arms, nobody would wake this. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent || (output_to_stderr && dup2(STDERR_FILENO, STDOUT_FILENO) < 0))
		_exit(EXIT_OWN_FAILURE);
	raise(SIGSTOP);
	prctl(PR_SET_PDEATHSIG, 0);
	execvp(program, argv);
	_exit(cannot_run(argv[0]));
}

int child_prepare(struct child *child, char **argv, bool output_to_stderr)
{
	char *program = find_program(argv[0], getenv("PATH") ?: "/bin:/usr/bin");
	pid_t parent = getpid(), pid;
	int status;

	if (!program) {
		child->status = cannot_run(argv[0]);
		return -1;
	}
	pid = fork();
	if (!pid)
		exec_when_released(program, argv, output_to_stderr, parent);
	free(program);
	child->status = EXIT_OWN_FAILURE;
	if (pid < 0)
		return fail("cannot start %s: %m", argv[0]);
	if (waitpid(pid, &status, WUNTRACED) != pid || !WIFSTOPPED(status))
		return fail("%s ended before it could be traced", argv[0]);
	*child = (struct child){ .pid = pid };
	return 0;
}

void child_release(struct child *child)
{
	child->released = true;
	if (child->pid)
		kill(child->pid, SIGCONT);
}

bool child_reap(struct child *child)
{
	int status;

	if (!child->pid || waitpid(child->pid, &status, WNOHANG) != child->pid)
		return false;
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
	child->pid = 0;
	return true;
}

void child_end(struct child *child)
{
	uint64_t deadline = monotonic_ns() + EXIT_WAIT_NS;

	if (!child->pid || child_reap(child))
		return;
	kill(child->pid, child->released ? SIGTERM : SIGKILL);
	while (!child_reap(child)) {
		if (monotonic_ns() > deadline) {
			warning("the command, process %d, is still running after SIGTERM",
				child->pid);
			return;
		}
		usleep(2000);
	}
}
