/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds a sysctl by the variable that it sets. /proc/sys does not give addresses, so the kernel's
 * own tables are read, by way of /proc/kcore and BTF. That is done when it is first needed.
 */
#ifndef KRETSTACK_OBSTACLE_SYSCTLS_H
#define KRETSTACK_OBSTACLE_SYSCTLS_H

#include "explain/dictionary.h"

struct sysctls;

/* The kinds of namespace that have sysctls of their own. */
enum sysctl_scope { SYSCTL_GLOBAL, SYSCTL_NET, SYSCTL_IPC, SYSCTL_USER };

struct sysctl {
	char *name;			/* such as "fs.pipe-max-size" */
	uint64_t address;		/* in the initial namespace */
	uint32_t size;
	enum sysctl_scope scope;
};

/* @dictionary must outlive it. */
struct sysctls *sysctls_open(struct dictionary *dictionary);
/* @sysctls may be NULL. */
void sysctls_close(struct sysctls *sysctls);

/* These return NULL if there is none. Of two names for a variable, they give the older. */
const struct sysctl *sysctl_at(struct sysctls *sysctls, uint64_t address);
/* For a member of a namespace, whichever one that is. @type is such as "struct net". */
const struct sysctl *sysctl_in(struct sysctls *sysctls, const char *type, uint64_t offset);
/* The one under "user.", which is that of a user namespace other than the initial one too. */
const struct sysctl *sysctl_of_user_namespace(struct sysctls *sysctls, const struct sysctl *sysctl);

/* Its value now, to be freed; NULL if @caller, which may be NULL, may have another than the tool. */
char *sysctl_value(const struct sysctl *sysctl, const struct ks_rec_caller *caller);

/* Of a member of one of the kernel's structs, in bytes; or -1. */
int64_t kernel_offset(struct dictionary *dictionary, const char *type, const char *member);

#endif
