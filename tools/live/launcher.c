// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "launcher.h"
#include "lib/packet.h"
#include "live.h"

#define PROMPT "[sudo] password for %p, to trace the kernel: "

struct launcher {
	char **command;
	int socket;
	pid_t tracer;
	struct child child;		/* the latest */
	int last_signal;		/* that asked the tracer to end, or 0 */
	int status;			/* -1 until the tracer has given it */
};

/* Binding no name has the kernel choose one, in the abstract namespace. */
static int open_listener(struct sockaddr_un *address)
{
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	socklen_t size = sizeof(*address);

	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	if (fd < 0 || bind(fd, (struct sockaddr *)address, sizeof(address->sun_family)) ||
	    getsockname(fd, (struct sockaddr *)address, &size) || listen(fd, SOMAXCONN))
		return fail("cannot make a socket for the tracer: %m");
	return fd;
}

/*
 * Input is the COMMAND's, so sudo gets none; it asks for a password on /dev/tty. Returns its
 * status, or -1 with errno set.
 */
static int run_sudo(char **argv, bool quietly)
{
	posix_spawn_file_actions_t actions;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	for (int fd = STDIN_FILENO; fd <= (quietly ? STDERR_FILENO : STDOUT_FILENO); fd++)
		posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	errno = posix_spawnp(&pid, argv[0], &actions, NULL, argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return errno || waitpid(pid, &status, 0) != pid ? -1 : status;
}

/*
 * A password that is typed now must not be remembered, or the COMMAND could use sudo without
 * one. -k sees to that, but always asks, so -n is tried first.
 */
static int start_tracer(const char *name, const struct strings *words)
{
	char *program = realpath("/proc/self/exe", NULL), *flag = xasprintf(TRACER_FLAG "%s", name);
	char *const start[] = { "sudo", "-n", "-p", PROMPT, "--", program, flag };
	char **argv = xcalloc(ARRAY_SIZE(start) + words->count + 1, sizeof(*argv));
	int status;

	memcpy(mempcpy(argv, start, sizeof(start)), words->items, words->count * sizeof(*argv));
	status = program ? run_sudo(argv, true) : -1;
	argv[1] = "-k";
	if (status > 0)
		status = run_sudo(argv, false);
	if (status < 0)
		fail("only root can trace the kernel, and sudo cannot be run (%m); as root, --user NAME runs the command as you");
	else if (status)
		fail("only root can trace the kernel, and sudo did not start the tracer; the command was not run");
	free(argv);
	free(program);
	free(flag);
	return status ? -1 : 0;
}

/* Anyone can connect. The tracer has done so by the time that sudo exits. */
static int accept_tracer(struct launcher *launcher, int listener)
{
	while ((launcher->socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC)) >= 0) {
		struct ucred peer;

		if (!packet_peer(launcher->socket, &peer) && !peer.uid) {
			launcher->tracer = peer.pid;
			return 0;
		}
		close(launcher->socket);
	}
	return fail("sudo did not start the tracer as root; the command was not run");
}

/* The COMMAND's words do not go through sudo, which would log any password among them. */
static int save_command(char **command)
{
	int fd = memfd_create("command", MFD_CLOEXEC);

	for (char **word = command; fd >= 0 && *word; word++)
		if (dprintf(fd, "%s%c", *word, '\0') < 0)
			return -1;
	return fd;
}

static int hand_over(const struct launcher *launcher)
{
	int fds[NR_HANDED] = { STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO }, lifeline[2];

	fds[HANDED_COMMAND] = save_command(launcher->command);
	if (fds[HANDED_COMMAND] < 0 || pipe2(lifeline, O_CLOEXEC))
		return fail("cannot hand over to the tracer: %m");
	fds[HANDED_LIFELINE] = lifeline[0];
	if (packet_send(launcher->socket, "", 1, fds, NR_HANDED))
		return fail("cannot reach the tracer: %m");
	close(fds[HANDED_COMMAND]);
	close(fds[HANDED_LIFELINE]);
	return 0;
}

/* Returns false once there will be no more. */
static bool serve_request(struct launcher *launcher)
{
	struct request request;

	if (packet_receive(launcher->socket, &request, sizeof(request), NULL, 0))
		return false;
	switch (request.type) {
	case REQUEST_PREPARE:
		request.settings.argv = launcher->command;
		request.result = child_prepare(&request.child, &request.settings);
		break;
	case REQUEST_RELEASE:
		request.result = child_release(&request.child);
		break;
	case REQUEST_REAP:
		request.result = child_reap(&request.child);
		break;
	case REQUEST_EXIT:
		launcher->status = request.result;
		return false;
	}
	launcher->child = request.child;
	return !packet_send(launcher->socket, &request, sizeof(request), NULL, 0);
}

static void pass_signals_on(struct launcher *launcher, int signals)
{
	struct signalfd_siginfo info;

	while (read(signals, &info, sizeof(info)) == sizeof(info)) {
		kill(launcher->tracer, (int)info.ssi_signo);
		if (info.ssi_signo != SIGCHLD)
			launcher->last_signal = (int)info.ssi_signo;
	}
}

static void serve(struct launcher *launcher)
{
	struct pollfd fds[] = { { catch_signals(), POLLIN, 0 }, { launcher->socket, POLLIN, 0 } };

	while (fds[0].fd >= 0 && (poll(fds, ARRAY_SIZE(fds), -1) >= 0 || errno == EINTR)) {
		pass_signals_on(launcher, fds[0].fd);
		if (fds[1].revents && !serve_request(launcher))
			break;
	}
}

int launcher_run(const struct strings *words, char **command)
{
	struct launcher launcher = { .command = command, .status = -1 };
	struct sockaddr_un address;
	int listener = open_listener(&address);

	if (listener < 0 || start_tracer(address.sun_path + 1, words) ||
	    accept_tracer(&launcher, listener) || hand_over(&launcher))
		return EXIT_OWN_FAILURE;
	close(listener);
	child_save_start();
	serve(&launcher);
	if (launcher.status >= 0)
		return launcher.status;

	child_end(&launcher.child);
	if (launcher.last_signal && !launcher.child.released)
		return SIGNAL_STATUS + launcher.last_signal;
	fail("the tracer has ended before its work was done");
	return EXIT_OWN_FAILURE;
}
