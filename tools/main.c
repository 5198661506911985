// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/command.h"
#include "lib/memory.h"
#include "lib/memory.h"
#include "live/tracer.h"

#include <uapi/kretstack_version.h>

static void print_usage(FILE *file)
{
	fputs("Usage: kretstack COMMAND [OPTIONS]\n"
	      "  shows which call path made a kernel function return what it did\n"
	      "\nCommands:\n", file);
	for (size_t i = 0; commands[i]; i++)
		fprintf(file, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
	fputs("\nExample:\n"
	      "  kretstack trace path_openat --errors -- cat /no/such/file\n"
	      "\n'kretstack COMMAND --help' has a command's options, and --version the version.\n",
	      file);
}

static int run(const struct command *command, int argc, char **argv)
{
	struct options options;
	int status = options_parse(&options, command, argc, argv);

	if (!status && options.session.command.argv && geteuid() && !command->is_for_root) {
		status = launcher_run(&options.words, options.session.command.argv);
	} else if (!status) {
		memory_choose(options.memory_kb * 1024ULL);
		status = command->run(&options);
		if (status < 0)
			status = options.session.command.argv ? EXIT_OWN_FAILURE : EXIT_FAILURE;
	} else {
		status = status < 0 ? EXIT_USAGE : EXIT_SUCCESS;
	}
	options_free(&options);
	return status;
}

static int dispatch(int argc, char **argv)
{
	const struct command *command;

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		puts("kretstack " KS_VERSION);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		command = argc > 2 ? command_find(argv[2]) : NULL;
		if (command)
			return run(command, 2, (char *[]){ argv[2], "--help", NULL });
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	command = command_find(argv[1]);
	if (command)
		return run(command, argc - 1, argv + 1);
	fail("'%s' is not a command; see 'kretstack --help'", argv[1]);
	return EXIT_USAGE;
}

/* @argv starts with TRACER_FLAG, which stands in for the program's name. */
static int run_as_tracer(char **argv)
{
	struct strings words = {};
	int status = EXIT_OWN_FAILURE;

	for (char **word = argv; *word; word++)
		strings_add(&words, *word);
	if (!tracer_join(argv[0] + strlen(TRACER_FLAG), &words)) {
		words.items = xgrow(words.items, words.count, sizeof(*words.items));
		words.items[words.count] = NULL;
		status = dispatch((int)words.count, words.items);
	}
	strings_free(&words);
	return status;
}

int main(int argc, char **argv)
{
	int status;

	/* The channel must not take the place of a closed stream, and be sent the output. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != fd)
			return EXIT_FAILURE;
	/* If it was ignored, no child's status could be had. */
	signal(SIGCHLD, SIG_DFL);
	/* Otherwise the threshold rises, and each large array that grows leaves its old copies in the heap. */
	mallopt(M_MMAP_THRESHOLD, (int)MEGABYTE);
	mallopt(M_TRIM_THRESHOLD, (int)(4 * MEGABYTE));
	/* Whole lines, so that a COMMAND's messages do not land inside ours. */
	setvbuf(stderr, NULL, _IOLBF, 0);
	if (argc > 1 && !strncmp(argv[1], TRACER_FLAG, strlen(TRACER_FLAG)))
		status = run_as_tracer(argv + 1);
	else
		status = dispatch(argc, argv);
	if (fflush(stdout)) {
		fail("cannot write to standard output: %m");
		status = status ?: EXIT_FAILURE;
	}
	tracer_exit(status);
	return status;
}
