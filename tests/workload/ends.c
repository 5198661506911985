// SPDX-License-Identifier: GPL-2.0
/*
 * ends NAME [FILE]
 *
 * Ends in a way that no stock command does. The status is 125 if a step on the way fails.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SIZE (1 << 20)

static const char *file;
static sigjmp_buf recovery;
/* The compiler must not know where it points. */
char *low_address = (char *)8;

static void must(int ok)
{
	if (!ok)
		err(125, "cannot prepare");
}

static char *map_file(off_t size, int protection)
{
	int fd = open(file, O_RDWR | O_CREAT, 0600);
	char *memory;

	must(fd >= 0 && !ftruncate(fd, size));
	memory = mmap(NULL, SIZE, protection, MAP_SHARED, fd, 0);
	must(memory != MAP_FAILED);
	return memory;
}

static int write_to_8(void)
{
	*low_address = 1;
	return 0;
}

static int fill_mapping(void)
{
	return !memset(map_file(SIZE, PROT_WRITE), 1, SIZE);
}

static int read_past_end(void)
{
	return map_file(100, PROT_READ)[8192];
}

static int write_read_only(void)
{
	return !memset(map_file(SIZE, PROT_READ), 1, SIZE);
}

/* Until the address is 0, which it never is. */
static int overflow_stack(void)
{
	char frame[1024];

	snprintf(frame, sizeof(frame), "%p", low_address);
	return low_address ? overflow_stack() + *frame : 0;
}

static void recover(int number)
{
	siglongjmp(recovery, number);
}

static void survive_fault(void)
{
	signal(SIGSEGV, recover);
	if (!sigsetjmp(recovery, 1))
		write_to_8();
}

static int survive_and_exit(void)
{
	survive_fault();
	return 3;
}

static int survive_and_fail(void)
{
	survive_fault();
	return mkdir(file, 0700) ? 1 : 0;
}

static void raise_again(int number)
{
	signal(number, SIG_DFL);
	raise(number);
}

static int catch_and_raise(void)
{
	signal(SIGSEGV, raise_again);
	return write_to_8();
}

static int open_in_silence(void)
{
	return open(file, O_RDONLY) < 0;
}

static int write_once(void)
{
	static char zeroes[SIZE];
	int fd = open(file, O_WRONLY | O_CREAT, 0600);

	must(fd >= 0);
	if (write(fd, zeroes, sizeof(zeroes)) != sizeof(zeroes))
		errx(1, "short write");
	return 0;
}

static int complain_at_length(void)
{
	if (!rmdir(file))
		return 0;
	warn("cannot go on");
	for (int i = 0; i < 500; i++)
		fprintf(stderr, "line %d of a usage text that says nothing of what went wrong\n", i);
	/* This one comes later, and is as silent as the first is by now. */
	return access("/no/such/log", W_OK) ? 1 : 2;
}

static void *return_at_once(void *argument)
{
	return argument;
}

static int start_thread(void)
{
	pthread_t thread;
	int error = pthread_create(&thread, NULL, return_at_once, NULL);

	if (error)
		errx(1, "no thread: %s", strerror(error));
	return pthread_join(thread, NULL);
}

static int break_strict_mode(void)
{
	must(!prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT));
	return syscall(SYS_getppid) < 0;
}

static int fail_and_abort(void)
{
	if (mkdir(file, 0700))
		abort();
	return 0;
}

static const struct {
	const char *name;
	int (*run)(void);
} endings[] = {
	{ "write-to-8", write_to_8 }, { "fill-mapping", fill_mapping }, { "read-past-end", read_past_end },
	{ "write-read-only", write_read_only }, { "overflow-stack", overflow_stack },
	{ "survive-and-exit", survive_and_exit }, { "survive-and-fail", survive_and_fail },
	{ "catch-and-raise", catch_and_raise }, { "open-in-silence", open_in_silence },
	{ "write-once", write_once }, { "complain-at-length", complain_at_length },
	{ "start-thread", start_thread }, { "break-strict-mode", break_strict_mode },
	{ "fail-and-abort", fail_and_abort },
};

int main(int argc, char **argv)
{
	file = argc > 2 ? argv[2] : "file";
	for (size_t i = 0; argc > 1 && i < sizeof(endings) / sizeof(*endings); i++)
		if (!strcmp(argv[1], endings[i].name))
			return endings[i].run();
	errx(125, "usage: ends NAME [FILE]");
}
