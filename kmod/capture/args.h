/* SPDX-License-Identifier: GPL-2.0 */
/* Saves arguments at entry, laid out as in a call record. */
#ifndef _KS_ARGS_H
#define _KS_ARGS_H

#include <linux/ptrace.h>

#include "parse/settings.h"

/* How to get a probe's arguments, chosen when it is armed. */
struct ks_arg_plan {
	void (*fetch)(struct pt_regs *regs, u64 *values, unsigned int nr);
	struct ks_arg_types args;
};

bool ks_args_is_syscall(const char *function);
void ks_args_plan(struct ks_arg_plan *plan, const struct ks_arg_types *args, bool syscall);
size_t ks_args_room(const struct ks_arg_types *args);
size_t ks_args_save(const struct ks_arg_plan *plan, struct pt_regs *regs, void *dst);
size_t ks_args_retry(const struct ks_arg_plan *plan, void *args, size_t size);

/**
 * ks_string_size() - give the size of a struct ks_rec_string
 * @length: its bytes of text
 *
 * Context: Any.
 * Return: bytes, with the padding.
 */
static inline size_t ks_string_size(size_t length)
{
	return ALIGN(sizeof(struct ks_rec_string) + length, sizeof(u32));
}

#endif /* _KS_ARGS_H */
