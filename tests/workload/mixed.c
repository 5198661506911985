// SPDX-License-Identifier: GPL-2.0
/*
 * mixed ROUNDS
 *
 * A little of everything, that many times or, with 0, until it is killed: files
 * in /tmp, /proc and /sys, memory, processes, signals, pipes, timers, and UDP
 * and TCP to itself over the loopback device, which it brings up.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define BLOCK 4096
#define MAPPING (16UL * BLOCK)

#define must(call) checked(call, #call)

static int checked(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return (int)result;
}

static void pass_block(int from, int to)
{
	char block[BLOCK] = "";

	must(write(from, block, sizeof(block)));
	must(poll(&(struct pollfd){ .fd = to, .events = POLLIN }, 1, -1));
	must(read(to, block, sizeof(block)));
}

static void use_files(void)
{
	char path[] = "/tmp/mixed.XXXXXX";
	int fd = must(mkstemp(path));
	struct stat status;

	pass_block(fd, fd);
	must(fsync(fd));
	must(stat(path, &status));
	must(ftruncate(fd, 0));
	must(unlink(path));
	close(fd);
	if (open(path, O_RDONLY) >= 0)
		errx(1, "%s is still there", path);
}

static void use_pseudo_files(void)
{
	int fd = must(open("/proc/self/status", O_RDONLY));
	DIR *dir = opendir("/sys/kernel");
	char block[BLOCK];

	if (!dir)
		err(1, "/sys/kernel");
	while (readdir(dir))
		;
	closedir(dir);
	must(read(fd, block, sizeof(block)));
	close(fd);
}

static void use_memory(void)
{
	char *map = mmap(NULL, MAPPING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (map == MAP_FAILED)
		err(1, "mmap");
	memset(map, 1, MAPPING);
	must(mprotect(map, BLOCK, PROT_READ));
	must(munmap(map, MAPPING));
}

static void on_signal(int number)
{
	(void)number;
}

static void use_processes(void)
{
	pid_t child = must(fork());

	if (!child) {
		execl("/proc/self/exe", "mixed", "-1", NULL);
		_exit(1);
	}
	must(waitpid(child, NULL, 0));
	signal(SIGUSR1, on_signal);
	raise(SIGUSR1);
}

static void use_pairs(void)
{
	int fds[2];

	must(pipe(fds));
	pass_block(fds[1], fds[0]);
	close(fds[0]);
	close(fds[1]);
	must(socketpair(AF_UNIX, SOCK_STREAM, 0, fds));
	pass_block(fds[1], fds[0]);
	close(fds[0]);
	close(fds[1]);
}

static void use_timers(void)
{
	int timer = must(timerfd_create(CLOCK_MONOTONIC, 0));
	struct epoll_event event = { .events = EPOLLIN };
	int epoll = must(epoll_create1(0));

	must(epoll_ctl(epoll, EPOLL_CTL_ADD, timer, &event));
	must(timerfd_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 200000 }, NULL));
	must(epoll_wait(epoll, &event, 1, -1));
	close(epoll);
	close(timer);
}

static void use_network(int type)
{
	struct sockaddr_in inet = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	struct sockaddr *address = (struct sockaddr *)&inet;
	int server = must(socket(AF_INET, type, 0));
	int client = must(socket(AF_INET, type, 0));
	socklen_t size = sizeof(inet);
	int peer;

	must(bind(server, address, size));
	must(getsockname(server, address, &size));
	if (type == SOCK_STREAM)
		must(listen(server, 1));
	must(connect(client, address, size));
	peer = must(type == SOCK_STREAM ? accept(server, NULL, NULL) : dup(server));
	pass_block(client, peer);
	close(peer);
	close(client);
	close(server);
}

static void raise_loopback(void)
{
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int fd = must(socket(AF_INET, SOCK_DGRAM, 0));

	must(ioctl(fd, SIOCSIFFLAGS, &request));
	close(fd);
}

int main(int argc, char **argv)
{
	long rounds;

	if (argc != 2)
		errx(2, "usage: mixed ROUNDS");
	rounds = strtol(argv[1], NULL, 10);
	if (rounds < 0)
		return 0;	/* the child of use_processes() */
	raise_loopback();
	for (long i = 0; !rounds || i < rounds; i++) {
		use_files();
		use_pseudo_files();
		use_memory();
		use_processes();
		use_pairs();
		use_timers();
		use_network(SOCK_DGRAM);
		use_network(SOCK_STREAM);
	}
	return 0;
}
