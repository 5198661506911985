// SPDX-License-Identifier: GPL-2.0
/*
 * app STEP...
 *
 * Fails to open /no/such/file by known paths of calls, in a program without frame pointers.
 * A step is a name from the table at the end, some with "=ARGUMENT".
 */
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define FRAME static __attribute__((noinline)) void

static char **next_steps;

static inline __attribute__((always_inline)) void try_path(const char *path)
{
	if (open(path, O_RDONLY) >= 0) /* line: open */
		abort();
}

FRAME load_config(const char *unused __attribute__((unused)))
{
	try_path("/no/such/file"); /* line: try_path */
}

FRAME method(const char *argument) __asm__("_ZN3app6Config4loadEPKc");
FRAME method(const char *argument)
{
	load_config(argument);
}

FRAME repeat(const char *count)
{
	for (long left = strtol(count, NULL, 10); left; left--)
		load_config(NULL);
}

FRAME load(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);
	int (*enter)(void) = library ? dlsym(library, "enter") : NULL;

	if (!enter)
		errx(1, "%s", dlerror());
	enter();
	dlclose(library);
}

FRAME keep_loaded(const char *path)
{
	if (!dlopen(path, RTLD_NOW))
		errx(1, "%s", dlerror());
}

static void *worker(void *argument)
{
	load_config(argument);
	return NULL;
}

FRAME in_thread(const char *argument)
{
	pthread_t thread;

	pthread_create(&thread, NULL, worker, (void *)argument);
	pthread_join(thread, NULL);
}

FRAME in_child(const char *argument)
{
	if (!fork()) {
		load_config(argument);
		_exit(0);
	}
	wait(NULL);
}

static void handler(int number __attribute__((unused)))
{
	load_config(NULL);
}

FRAME in_handler(const char *unused __attribute__((unused)))
{
	signal(SIGUSR1, handler);
	raise(SIGUSR1);
}

/* Most pages of the array are not in memory. */
FRAME with_array(const char *kb)
{
	size_t size = strtoul(kb, NULL, 10) * 1024, page = getpagesize();
	char array[size];

	madvise(array + (-(size_t)array & (page - 1)), size - page, MADV_DONTNEED);
	load_config(array);
}

FRAME with_secret(const char *secret)
{
	load_config(strdupa(secret));
}

FRAME descend(long depth)
{
	if (depth)
		descend(depth - 1);
	else
		load_config(NULL);
}

FRAME recurse(const char *depth)
{
	descend(strtol(depth, NULL, 10));
}

/* The vDSO passes this clock on to the kernel. */
FRAME read_clock(const char *unused __attribute__((unused)))
{
	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &(struct timespec){});
}

FRAME touch_page(const char *unused __attribute__((unused)))
{
	char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	__atomic_store_n(page, 1, __ATOMIC_RELAXED);
}

/* Makes so many records for perf. */
FRAME map_code(const char *count)
{
	for (long left = strtol(count, NULL, 10); left; left--)
		munmap(mmap(NULL, 1, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
}

FRAME stop(const char *unused __attribute__((unused)))
{
	raise(SIGSTOP);
}

/* The program gets the remaining steps. */
FRAME replace(const char *program)
{
	execv(program, next_steps - 1);
	err(1, "%s", program);
}

static const struct {
	const char *name;
	void (*run)(const char *argument);
} steps[] = {
	{ "open", load_config }, { "method", method }, { "repeat", repeat }, { "load", load },
	{ "thread", in_thread }, { "fork", in_child }, { "signal", in_handler },
	{ "array", with_array }, { "secret", with_secret }, { "recurse", recurse },
	{ "clock", read_clock }, { "touch", touch_page }, { "map", map_code }, { "stop", stop },
	{ "keep", keep_loaded }, { "exec", replace }, {}
};

int main(int argc __attribute__((unused)), char **argv)
{
	for (next_steps = argv + 1; *next_steps;) {
		char *argument = *next_steps++, *name = strsep(&argument, "=");
		size_t i = 0;

		while (steps[i].name && strcmp(steps[i].name, name) != 0)
			i++;
		if (!steps[i].name)
			errx(2, "no step '%s'", name);
		steps[i].run(argument);
	}
	return 0;
}
