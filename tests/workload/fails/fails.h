/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FAILS_H
#define FAILS_H

#include <sys/resource.h>
#include <sys/types.h>

#define PAGE 4096

struct failure {
	const char *name;
	const char *call;	/* what its message begins with */
	long (*run)(void);	/* returns -1 and sets errno */
	struct failure *next;
};

void add_failure(struct failure *failure);

/* Heads the function that "fails NAME" runs. NAME is @id, with dashes for its underscores. */
#define FAILURE(id, syscall)							\
	static long fail_##id(void);						\
	static void __attribute__((constructor)) add_##id(void)			\
	{									\
		static struct failure failure = { #id, syscall, fail_##id, 0 };	\
										\
		add_failure(&failure);						\
	}									\
	static long fail_##id(void)

/* Steps that have to succeed. */
int must(long result);
void *must_map(size_t size, int prot, int fd, off_t offset);
int open_file(int flags);
void become_nobody(void);
void set_limit(int resource, rlim_t value);

#endif
