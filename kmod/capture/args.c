// SPDX-License-Identifier: GPL-2.0

#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <asm/syscall.h>

#include "args.h"

#define SYSCALL_ARGS	6
/* A short string should not cost a long copy. It divides a page, so no chunk spans two. */
#define CHUNK		64

static void fetch_function_args(struct pt_regs *regs, u64 *values, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++)
		values[i] = regs_get_kernel_argument(regs, i);
}

/* A wrapper's only argument is the user's registers. */
static void fetch_syscall_args(struct pt_regs *regs, u64 *values, unsigned int nr)
{
	unsigned long args[SYSCALL_ARGS];

	syscall_get_arguments(current, task_pt_regs(current), args);
	for (unsigned int i = 0; i < nr; i++)
		values[i] = i < SYSCALL_ARGS ? args[i] : 0;
}

bool ks_args_is_syscall(const char *function)
{
	static const char *const prefixes[] = {
		"__x64_sys_", "__x64_compat_sys_", "__ia32_sys_", "__ia32_compat_sys_",
		"__arm64_sys_", "__arm64_compat_sys_",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (str_has_prefix(function, prefixes[i]))
			return true;
	return false;
}

void ks_args_plan(struct ks_arg_plan *plan, const struct ks_arg_types *args, bool syscall)
{
	plan->fetch = syscall ? fetch_syscall_args : fetch_function_args;
	plan->args = *args;

	/* The user chooses these pointers, and must not get kernel memory printed. */
	for (unsigned int i = 0; syscall && i < args->nr; i++)
		if (args->types[i] == KS_TYPE_STR)
			plan->args.types[i] = KS_TYPE_USTR;
}

/* The most that ks_args_save() writes. */
size_t ks_args_room(const struct ks_arg_types *args)
{
	size_t size = args->nr * sizeof(u64);

	for (unsigned int i = 0; i < args->nr; i++)
		if (ks_type_is_string(args->types[i]))
			size += ks_string_size(KS_STRING_MAX + 1);
	return ALIGN(size, KS_RECORD_ALIGN);
}

static long copy_chunk(char *dst, unsigned long src, size_t len, enum ks_type type)
{
	if (type == KS_TYPE_STR && src >= TASK_SIZE_MAX)
		return copy_from_kernel_nofault(dst, (const void *)src, len);

	/* In an interrupt the address is not one of the interrupted process. */
	if (!in_task())
		return -EFAULT;
	return copy_from_user_nofault(dst, (const void __user *)src, len);
}

static size_t save_string(struct ks_rec_string *string, unsigned long src, enum ks_type type)
{
	size_t len = 0, size;

	string->flags = KS_STRING_TRUNCATED;
	while (len <= KS_STRING_MAX) {
		size_t chunk = min_t(size_t, CHUNK - (src + len) % CHUNK, KS_STRING_MAX + 1 - len);
		const char *nul;

		if (copy_chunk(string->bytes + len, src + len, chunk, type)) {
			string->flags = KS_STRING_FAULT;
			len = 0;
			break;
		}

		nul = memchr(string->bytes + len, '\0', chunk);
		if (nul) {
			string->flags = 0;
			len = nul - string->bytes;
			break;
		}
		len += chunk;
	}

	string->length = min_t(size_t, len, KS_STRING_MAX);
	size = ks_string_size(string->length);
	memset(string->bytes + string->length, 0, size - sizeof(*string) - string->length);
	return size;
}

/* From an entry handler. Gives the bytes written, a multiple of KS_RECORD_ALIGN. */
size_t ks_args_save(const struct ks_arg_plan *plan, struct pt_regs *regs, void *dst)
{
	size_t size = plan->args.nr * sizeof(u64);
	u64 *values = dst;

	plan->fetch(regs, values, plan->args.nr);
	for (unsigned int i = 0; i < plan->args.nr; i++)
		if (ks_type_is_string(plan->args.types[i]))
			size += save_string(dst + size, values[i], plan->args.types[i]);

	memset(dst + size, 0, ALIGN(size, KS_RECORD_ALIGN) - size);
	return ALIGN(size, KS_RECORD_ALIGN);
}
