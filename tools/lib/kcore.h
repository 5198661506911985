/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's memory, through /proc/kcore. */
#ifndef KRETSTACK_LIB_KCORE_H
#define KRETSTACK_LIB_KCORE_H

#include <stddef.h>
#include <stdint.h>

struct kcore;

/* Returns NULL if the kernel has none, or does not let it be read. */
struct kcore *kcore_open(void);
/* Returns how many bytes it read, which is fewer where the memory ends. */
size_t kcore_read(const struct kcore *kcore, uint64_t address, uint8_t *bytes, size_t size);
/* A copy of the task_struct of whoever opened it, which lasts as long as @kcore; or NULL. */
const void *kcore_own_task(const struct kcore *kcore, size_t *size);
/* The address of one of the few symbols that the kernel notes for crash dumps, or 0. */
uint64_t kcore_symbol(const struct kcore *kcore, const char *name);
/* @kcore may be NULL. */
void kcore_close(struct kcore *kcore);

#endif
