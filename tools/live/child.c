// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "lib/parse.h"
#include "lib/system.h"
#include "lib/util.h"
#include "tracer.h"

#define EXIT_WAIT_NS	(3 * NS_PER_S)

/*
 * Tracing blocks and ignores signals, and a COMMAND reads its input. A second COMMAND must
 * start as the first did.
 */
static struct {
	bool saved;
	off_t input;		/* -1 for a pipe or a terminal */
	sigset_t mask;
	struct sigaction pipe;
	struct sigaction file_size;
} start;

void child_save_start(void)
{
	if (start.saved)
		return;
	sigprocmask(SIG_SETMASK, NULL, &start.mask);
	sigaction(SIGPIPE, NULL, &start.pipe);
	sigaction(SIGXFSZ, NULL, &start.file_size);
	start.input = lseek(STDIN_FILENO, 0, SEEK_CUR);
	start.saved = true;
}

static void restore_start(void)
{
	if (start.input >= 0)
		lseek(STDIN_FILENO, start.input, SEEK_SET);
	sigaction(SIGPIPE, &start.pipe, NULL);
	sigaction(SIGXFSZ, &start.file_size, NULL);
	sigprocmask(SIG_SETMASK, &start.mask, NULL);
}

static int cannot_run(const char *name)
{
	int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;

	fail("cannot run %s: %m", name);
	return status;
}

const struct passwd *find_user(const char *name)
{
	const struct passwd *user = getpwnam(name);
	uint64_t number;

	return !user && parse_number(name, 0, UINT32_MAX, &number) ? getpwuid(number) : user;
}

/* As runuser does. Until the exec it has the tool's descriptors, so the user must not debug it. */
static int become(const char *name)
{
	const struct passwd *user = find_user(name);

	if (!user || setenv("HOME", user->pw_dir, 1) || setenv("SHELL", user->pw_shell, 1) ||
	    setenv("USER", user->pw_name, 1) || setenv("LOGNAME", user->pw_name, 1) ||
	    initgroups(user->pw_name, user->pw_gid) || setgid(user->pw_gid) ||
	    setuid(user->pw_uid) || prctl(PR_SET_DUMPABLE, 0))
		return fail("cannot become user %s: %m", name);
	return 0;
}

static int silence(void)
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	return null < 0 || dup2(null, STDOUT_FILENO) < 0 || dup2(null, STDERR_FILENO) < 0;
}

static _Noreturn void exec_when_released(const char *program, const struct child_settings *settings,
					 sem_t *gate, int exec_pipe, pid_t parent)
{
	int status;

	restore_start();
	if (settings->user && become(settings->user))
		_exit(EXIT_OWN_FAILURE);
	/* If the tool dies while it arms, nobody would wake this. */
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent || (settings->output_to_stderr && dup2(STDERR_FILENO, STDOUT_FILENO) < 0) ||
	    (settings->is_quiet && silence()))
		_exit(EXIT_OWN_FAILURE);
	/* Stopping itself would not do: any SIGCONT, as from the shell's fg, would release it. */
	while (sem_wait(gate))
		;
	prctl(PR_SET_PDEATHSIG, 0);
	execvp(program, settings->argv);
	status = cannot_run(settings->argv[0]);
	if (exec_pipe >= 0 && write(exec_pipe, "", 1) < 0)
		_exit(EXIT_OWN_FAILURE);
	_exit(status);
}

static int fork_child(struct child *child, const char *program, const struct child_settings *settings)
{
	pid_t parent = getpid(), pid;
	int fds[2] = { -1, -1 };

	child->gate = mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			   -1, 0);
	if (child->gate == MAP_FAILED || sem_init(child->gate, 1, 0))
		return -1;
	if (settings->confirm_exec && pipe2(fds, O_CLOEXEC))
		return -1;
	child_save_start();
	pid = fork();
	if (!pid)
		exec_when_released(program, settings, child->gate, fds[1], parent);
	if (pid < 0)
		return -1;
	if (fds[1] >= 0)
		close(fds[1]);
	child->exec_pipe = fds[0];
	child->pid = pid;
	return 0;
}

int child_prepare(struct child *child, const struct child_settings *settings)
{
	const char *name = settings->argv[0];
	char *program;
	int ret;

	if (tracer_has_launcher())
		return tracer_request(REQUEST_PREPARE, child, settings);
	program = find_program(name, getenv("PATH") ?: "/bin:/usr/bin");
	if (!program) {
		child->status = cannot_run(name);
		return -1;
	}
	ret = fork_child(child, program, settings);
	if (ret) {
		fail("cannot start %s: %m", name);
		child->status = EXIT_OWN_FAILURE;
	}
	free(program);
	return ret;
}

static bool reap(struct child *child, int flags)
{
	int status;

	if (!child->pid || waitpid(child->pid, &status, flags) != child->pid)
		return false;
	child->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
	child->pid = 0;
	return true;
}

int child_release(struct child *child)
{
	bool failed;
	char byte;

	if (tracer_has_launcher())
		return tracer_request(REQUEST_RELEASE, child, NULL);
	child->released = true;
	if (!child->pid)
		return 0;
	sem_post(child->gate);
	if (child->exec_pipe < 0)
		return 0;
	failed = read(child->exec_pipe, &byte, 1) == 1;
	close(child->exec_pipe);
	if (failed)
		reap(child, 0);
	return failed ? -1 : 0;
}

bool child_reap(struct child *child)
{
	return tracer_has_launcher() ? tracer_request(REQUEST_REAP, child, NULL) :
				       reap(child, WNOHANG);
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

void child_forget(struct child *child)
{
	if (child->gate && child->gate != MAP_FAILED)
		munmap(child->gate, sizeof(sem_t));
	child->gate = NULL;
}
