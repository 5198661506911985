// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "lib/invoker.h"
#include "lib/packet.h"
#include "tracer.h"

static int launcher = -1;

/* Only the user who ran sudo may be handed its rights. */
static int connect_launcher(const char *name, uid_t user)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t length = strnlen(name, sizeof(address.sun_path) - 1);
	struct ucred peer;

	memcpy(address.sun_path + 1, name, length);
	launcher = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (launcher < 0 ||
	    connect(launcher, (struct sockaddr *)&address,
		    offsetof(struct sockaddr_un, sun_path) + 1 + length) ||
	    packet_peer(launcher, &peer))
		return fail("cannot reach the process that ran sudo: %m");
	return peer.uid == user ? 0 : fail("the socket is not that of the user who ran sudo");
}

/*
 * As long as sudo runs it may read the terminal, and take the COMMAND's keys. So the process that
 * it waits for exits, once a child in a session of its own has connected.
 */
static int detach(const char *name, uid_t user)
{
	int connected[2];
	pid_t pid;
	char byte;

	pid = pipe2(connected, O_CLOEXEC) ? -1 : fork();
	if (pid < 0)
		return fail("cannot start the tracer: %m");
	if (pid) {
		close(connected[1]);
		_exit(read(connected[0], &byte, 1) != 1);
	}
	if (setsid() < 0 || connect_launcher(name, user) || write(connected[1], "", 1) != 1)
		return -1;
	close(connected[0]);
	close(connected[1]);
	return 0;
}

/* For the files that are written with the user's rights. Root needs no group of its own. */
static int take_groups(void)
{
	gid_t *groups = xcalloc(NGROUPS_MAX, sizeof(*groups));
	socklen_t size = NGROUPS_MAX * sizeof(*groups);
	int ret = getsockopt(launcher, SOL_SOCKET, SO_PEERGROUPS, groups, &size) ?:
		  setgroups(size / sizeof(*groups), groups);

	free(groups);
	return ret;
}

static int take_command(int fd, struct strings *words)
{
	FILE *file = fdopen(fd, "r");
	size_t capacity = 0;
	char *word = NULL;

	if (!file)
		return -1;
	rewind(file);
	strings_add(words, "--");
	while (getdelim(&word, &capacity, '\0', file) > 0)
		strings_add(words, word);
	free(word);
	return fclose(file);
}

static int take_over(struct strings *words)
{
	int fds[NR_HANDED];
	char byte;

	if (packet_receive(launcher, &byte, 1, fds, NR_HANDED))
		return -1;
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (dup2(fds[fd], fd) < 0 || close(fds[fd]))
			return -1;

	/* The launcher's death brings SIGIO, which kills us and so removes the probes. */
	signal(SIGIO, SIG_DFL);
	if (fcntl(fds[HANDED_LIFELINE], F_SETOWN, getpid()) ||
	    fcntl(fds[HANDED_LIFELINE], F_SETFL, O_ASYNC))
		return -1;
	return take_command(fds[HANDED_COMMAND], words);
}

int tracer_join(const char *name, struct strings *words)
{
	uid_t user;
	gid_t group;

	if (!invoker_find(&user, &group))
		return fail("%s is for the tool's own use, through sudo", TRACER_FLAG);
	if (detach(name, user))
		return -1;
	/* The saved id lets the launcher pass signals on. */
	if (setresuid(-1, -1, user) || take_groups() || take_over(words))
		return fail("cannot take over from the process that ran sudo: %m");
	invoker_limit_files();
	return 0;
}

bool tracer_has_launcher(void)
{
	return launcher >= 0;
}

int tracer_request(enum request_type type, struct child *child,
		   const struct child_settings *settings)
{
	struct request request = { .type = type, .child = *child };

	if (settings)
		request.settings = *settings;
	/* Without the launcher, nobody is waiting for our answer. */
	if (packet_send(launcher, &request, sizeof(request), NULL, 0) ||
	    packet_receive(launcher, &request, sizeof(request), NULL, 0))
		_exit(EXIT_OWN_FAILURE);
	*child = request.child;
	return request.result;
}

void tracer_exit(int status)
{
	const struct request request = { .type = REQUEST_EXIT, .result = status };

	if (tracer_has_launcher())
		packet_send(launcher, &request, sizeof(request), NULL, 0);
}
