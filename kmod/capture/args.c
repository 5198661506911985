// SPDX-License-Identifier: GPL-2.0

#include <linux/mm.h>
#include <linux/sched/task_stack.h>
#include <asm/syscall.h>

#include "args.h"
#include "peek.h"

#define SYSCALL_ARGS	6
/* A short string should not cost a long copy. It divides a page, so no chunk spans two. */
#define CHUNK		64
#define STRING_ROOM	ks_string_size(KS_STRING_MAX + 1)

/* Follows the saved arguments, and is no part of the record. */
struct retry {
	const struct mm_struct *mm;	/* where a string could not be read, or NULL */
};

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

/**
 * ks_args_is_syscall() - tell whether a function is a system call's wrapper
 * @function: its name
 *
 * Context: Any.
 * Return: true if it is.
 */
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

/**
 * ks_args_plan() - decide how a probe's arguments are saved
 * @plan: the result
 * @args: their types, which are copied
 * @syscall: what ks_args_is_syscall() gave
 *
 * Context: Any, before the probe is enabled.
 */
void ks_args_plan(struct ks_arg_plan *plan, const struct ks_arg_types *args, bool syscall)
{
	plan->fetch = syscall ? fetch_syscall_args : fetch_function_args;
	plan->args = *args;

	/* The user chooses these pointers, and must not get kernel memory printed. */
	for (unsigned int i = 0; syscall && i < args->nr; i++)
		if (args->types[i] == KS_TYPE_STR)
			plan->args.types[i] = KS_TYPE_USTR;
}

/**
 * ks_args_room() - give the most that ks_args_save() and ks_args_retry() write
 * @args: the types
 *
 * Context: Any.
 * Return: bytes, a multiple of KS_RECORD_ALIGN.
 */
size_t ks_args_room(const struct ks_arg_types *args)
{
	size_t size = args->nr * sizeof(u64);

	for (unsigned int i = 0; i < args->nr; i++)
		if (ks_type_is_string(args->types[i]))
			size += STRING_ROOM;
	return size ? ALIGN(size, KS_RECORD_ALIGN) + sizeof(struct retry) : 0;
}

static size_t save_string(struct ks_rec_string *string, unsigned long src, enum ks_type type)
{
	size_t len = 0, size;

	string->flags = KS_STRING_TRUNCATED;
	while (len <= KS_STRING_MAX) {
		size_t chunk = min_t(size_t, CHUNK - (src + len) % CHUNK, KS_STRING_MAX + 1 - len);
		const char *nul;
		int ret;

		if (type == KS_TYPE_USTR)
			ret = ks_peek_user(string->bytes + len, src + len, chunk);
		else
			ret = ks_peek(string->bytes + len, src + len, chunk);
		if (ret) {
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

/* A kernel string is not tried again: the function may have freed it. */
static bool is_worth_retrying(const struct ks_rec_string *string, unsigned long src)
{
	return string->flags & KS_STRING_FAULT && src && src < TASK_SIZE_MAX;
}

static size_t pad(void *args, size_t size)
{
	memset(args + size, 0, ALIGN(size, KS_RECORD_ALIGN) - size);
	return ALIGN(size, KS_RECORD_ALIGN);
}

/**
 * ks_args_save() - save the arguments of a function that is being entered
 * @plan: which ones; at least one
 * @regs: the registers at the entry
 * @dst: ks_args_room() bytes of the caller's
 *
 * Context: An entry handler.
 * Return: the bytes at @dst that belong in a record, a multiple of KS_RECORD_ALIGN.
 */
size_t ks_args_save(const struct ks_arg_plan *plan, struct pt_regs *regs, void *dst)
{
	size_t size = plan->args.nr * sizeof(u64);
	struct retry retry = {};
	u64 *values = dst;

	plan->fetch(regs, values, plan->args.nr);
	for (unsigned int i = 0; i < plan->args.nr; i++) {
		struct ks_rec_string *string = dst + size;

		if (!ks_type_is_string(plan->args.types[i]))
			continue;
		size += save_string(string, values[i], plan->args.types[i]);
		if (is_worth_retrying(string, values[i]))
			retry.mm = current->mm;
	}

	size = pad(dst, size);
	*(struct retry *)(dst + size) = retry;
	return size;
}

/* Copies @string again, moving the @tail bytes that follow it. Gives how much it grew. */
static size_t retry_string(struct ks_rec_string *string, unsigned long src, size_t tail)
{
	void *start = string;
	size_t size;

	memmove(start + STRING_ROOM, start + ks_string_size(0), tail);
	size = save_string(string, src, KS_TYPE_USTR);
	memmove(start + size, start + STRING_ROOM, tail);

	if (!(string->flags & KS_STRING_FAULT))
		string->flags |= KS_STRING_AT_RETURN;
	return size - ks_string_size(0);
}

/**
 * ks_args_retry() - copy the user strings that could not be read at entry
 * @plan: as for ks_args_save()
 * @args: what ks_args_save() wrote. It is rewritten, so nobody else may be reading it.
 * @size: what ks_args_save() gave
 *
 * A handler cannot fault a page in, but by its return the function has usually done so.
 *
 * Context: The return handler of the same call, once.
 * Return: the new size.
 */
size_t ks_args_retry(const struct ks_arg_plan *plan, void *args, size_t size)
{
	const struct retry *retry = args + size;
	size_t pos = plan->args.nr * sizeof(u64);
	const u64 *values = args;

	/* After an exec the same address holds something else. */
	if (likely(!retry->mm) || retry->mm != current->mm)
		return size;

	for (unsigned int i = 0; i < plan->args.nr; i++) {
		struct ks_rec_string *string = args + pos;

		if (!ks_type_is_string(plan->args.types[i]))
			continue;
		if (is_worth_retrying(string, values[i]))
			size += retry_string(string, values[i], size - pos - ks_string_size(0));
		pos += ks_string_size(string->length);
	}
	return pad(args, pos);
}
