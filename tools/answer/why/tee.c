// SPDX-License-Identifier: GPL-2.0
/*
 * Unless standard error is a terminal, the COMMAND writes to a pipe. That is copied by a process
 * that lasts until the last writer has gone, so that a daemon which the COMMAND leaves behind can
 * still write when the tool has exited.
 */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util.h"
#include "tee.h"
#include "terminal.h"

/* As much as a recording keeps of one fact. */
#define TAIL_SIZE	4095
/* How long to wait for the copying, if some process still has the descriptor open. */
#define FINISH_MS	500

struct tail {
	_Atomic size_t written;
	char bytes[TAIL_SIZE];
};

static bool write_all(const char *bytes, ssize_t size)
{
	while (size > 0) {
		ssize_t written = write(STDERR_FILENO, bytes, size);

		if (written < 0 && (errno != EAGAIN ||
				    poll(&(struct pollfd){ STDERR_FILENO, POLLOUT, 0 }, 1, -1) < 0))
			return false;
		if (written > 0) {
			bytes += written;
			size -= written;
		}
	}
	return true;
}

static void keep(void *owner, const char *bytes, size_t size)
{
	struct tail *tail = owner;

	for (size_t i = 0; i < size; i++)
		tail->bytes[(tail->written + i) % TAIL_SIZE] = bytes[i];
	tail->written += size;
}

/* @done stays open until the end, and no other descriptor of the tool's does. */
static _Noreturn void copy(int from, int done, struct tail *tail)
{
	static const int ignored[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTTOU };
	char buffer[BUFSIZ];
	ssize_t size;

	for (size_t i = 0; i < ARRAY_SIZE(ignored); i++)
		signal(ignored[i], SIG_IGN);
	dup2(from, STDIN_FILENO);
	dup2(done, STDOUT_FILENO);
	closefrom(STDERR_FILENO + 1);
	/* Only a reader that has left is the COMMAND's business, and SIGPIPE passes that on. */
	while ((size = read(STDIN_FILENO, buffer, sizeof(buffer))) > 0) {
		keep(tail, buffer, size);
		if (!write_all(buffer, size) && errno == EPIPE)
			break;
	}
	_exit(0);
}

/* Then both must take the same way, or they would come out in another order. */
static bool shares_stdout(void)
{
	struct stat out, err;

	return !fstat(STDOUT_FILENO, &out) && !fstat(STDERR_FILENO, &err) &&
	       out.st_dev == err.st_dev && out.st_ino == err.st_ino && !S_ISCHR(out.st_mode);
}

static int open_pipe(struct tee *tee, struct child_settings *settings)
{
	int ends[2], done[2];
	pid_t pid;

	/* Only the pipe's owner can open /dev/stderr. */
	if (pipe2(ends, O_CLOEXEC) || pipe2(done, O_CLOEXEC) ||
	    fchown(ends[1], child_user(settings), -1))
		return fail("cannot watch the command's standard error: %m");
	pid = fork();
	if (pid < 0)
		return fail("cannot watch the command's standard error: %m");
	if (!pid)
		copy(ends[0], done[1], tee->tail);
	close(ends[0]);
	close(done[1]);
	tee->fd = ends[1];
	tee->done = done[0];
	settings->stderr_fd = tee->fd;
	settings->stdout_fd = shares_stdout() ? tee->fd : 0;
	return 0;
}

/* If it cannot be opened again, the COMMAND keeps ours, and its words are no evidence. */
static int open_terminal(struct tee *tee, struct child_settings *settings)
{
	tee->fd = terminal_reopen();
	if (tee->fd < 0)
		return 0;
	settings->stderr_fd = tee->fd;
	tee->terminal = terminal_watch(tee->fd, keep, tee->tail);
	return tee->terminal ? 0 : -1;
}

int tee_open(struct tee *tee, struct child_settings *settings)
{
	*tee = (struct tee){ .fd = -1, .done = -1 };
	tee->tail = mmap(NULL, sizeof(*tee->tail), PROT_READ | PROT_WRITE,
			 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (tee->tail == MAP_FAILED)
		out_of_memory();
	return isatty(STDERR_FILENO) ? open_terminal(tee, settings) : open_pipe(tee, settings);
}

char *tee_finish(struct tee *tee)
{
	char *text = xcalloc(1, TAIL_SIZE + 1), *end = text;
	size_t written;

	if (tee->terminal)
		terminal_close(tee->terminal);
	tee->terminal = NULL;
	if (tee->fd >= 0)
		close(tee->fd);
	tee->fd = -1;
	if (tee->done >= 0)
		poll(&(struct pollfd){ tee->done, POLLIN, 0 }, 1, FINISH_MS);
	written = tee->tail->written;
	for (size_t at = written - min_u64(written, TAIL_SIZE); at < written; at++)
		if (tee->tail->bytes[at % TAIL_SIZE])
			*end++ = tee->tail->bytes[at % TAIL_SIZE];
	return text;
}

void tee_close(struct tee *tee)
{
	if (tee->fd >= 0)
		free(tee_finish(tee));
	if (tee->done >= 0)
		close(tee->done);
	munmap(tee->tail, sizeof(*tee->tail));
}
