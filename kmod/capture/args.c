// SPDX-License-Identifier: GPL-2.0

#include <linux/mm.h>

#include "args.h"
#include "peek.h"
#include "user_params.h"
#include "where.h"

#define STRING_ROOM	ks_string_size(KS_STRING_MAX + 1)

static_assert(KS_MAX_ARGS + KS_MAX_FIELDS <= BITS_PER_TYPE(u32), "a stash has a bit for each");

/* Follows the saved arguments and fields, and is no part of the record. */
struct retry {
	const struct mm_struct *mm;	/* where something could not be read, or NULL */
};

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

	if (function[0] != '_' || function[1] != '_')
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (str_has_prefix(function, prefixes[i]))
			return true;
	return false;
}

/**
 * ks_args_plan() - decide how a probe's arguments are saved
 * @plan: the result
 * @site: the probe's, which must outlive @plan
 *
 * Context: Any, before the probe is enabled.
 */
void ks_args_plan(struct ks_arg_plan *plan, const struct ks_site *site)
{
	*plan = (struct ks_arg_plan){
		.fetch = site->plans.fetch,
		.args = site->args,
		.syscall = site->flags & KS_PROBE_SYSCALL,
		.has_condition = site->plans.where,
	};

	/* The user chooses these pointers, and must not get kernel memory printed. */
	if (plan->syscall)
		plan->user_args = U8_MAX;
	else if (plan->args.nr || plan->fetch || plan->has_condition)
		plan->user_args = ks_user_params(site->function);
	for (unsigned int i = 0; i < plan->args.nr; i++)
		if (plan->user_args & BIT(i) && plan->args.types[i] == KS_TYPE_STR)
			plan->args.types[i] = KS_TYPE_USTR;
}

/**
 * ks_args_room() - give the most that a call's arguments, fields and condition take
 * @args: the types
 * @plans: the fields and the condition
 *
 * Context: Any.
 * Return: bytes, a multiple of KS_RECORD_ALIGN.
 */
size_t ks_args_room(const struct ks_arg_types *args, const struct ks_plans *plans)
{
	size_t size = args->nr * sizeof(u64) + ks_fields_room(plans->fetch);

	for (unsigned int i = 0; i < args->nr; i++)
		if (ks_type_is_string(args->types[i]))
			size += STRING_ROOM;
	if (!size && !plans->where)
		return 0;
	return ALIGN(size, KS_RECORD_ALIGN) + sizeof(struct retry) + ks_where_room(plans->where);
}

static size_t save_string(struct ks_rec_string *string, unsigned long src, enum ks_type type)
{
	int len = ks_peek_string(string->bytes, src, KS_STRING_MAX + 1, type == KS_TYPE_USTR);
	u16 flags = len > KS_STRING_MAX ? KS_STRING_TRUNCATED : 0;

	if (len < 0)
		return ks_string_close(string, 0, KS_STRING_FAULT);
	/* The bounds of .rodata are not exported. After a boot with rodata=off nothing counts. */
	if (ks_is_constant(src))
		flags |= KS_STRING_CONSTANT;
	return ks_string_close(string, min(len, KS_STRING_MAX), flags);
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
 * ks_args_save() - save the arguments and fields of a function that is being entered
 * @stash: the call's, which has its function
 * @regs: the registers at the entry
 * @dst: ks_args_room() bytes of the caller's, which must not be 0
 *
 * Context: An entry handler.
 * Return: the bytes at @dst that belong in a record, a multiple of KS_RECORD_ALIGN.
 */
size_t ks_args_save(struct ks_stash *stash, struct pt_regs *regs, void *dst)
{
	const struct ks_arg_plan *plan = &stash->function->plan;
	size_t size = plan->args.nr * sizeof(u64);
	u32 nr_strings = 0, strings = 0, fields = 0;
	u64 *values = dst;
	bool retry = false;

	for (unsigned int i = 0; i < plan->args.nr; i++) {
		struct ks_rec_string *string = dst + size;

		values[i] = plan->syscall ? ks_read_syscall_argument(i) :
					    regs_get_kernel_argument(regs, i);
		if (!ks_type_is_string(plan->args.types[i]))
			continue;
		size += save_string(string, values[i], plan->args.types[i]);
		retry |= is_worth_retrying(string, values[i]);
		strings |= (values[i] >= TASK_SIZE_MAX) << nr_strings++;
	}

	if (plan->fetch) {
		const struct ks_origin origin = {
			.regs = regs,
			.syscall = plan->syscall,
			.user_args = plan->user_args,
			.pid_ns = plan->fetch->pid_ns,
		};

		size += ks_fields_save(plan->fetch, &origin, dst + size, &retry, &fields);
	}

	/* If the function's declaration is known, the other pointers are the kernel's own. */
	stash->doubtful = plan->user_args ? 0 : strings | fields << nr_strings;

	size = pad(dst, size);
	((struct retry *)(dst + size))->mm = retry ? current->mm : NULL;
	return size;
}

/**
 * ks_args_skip() - find the fields that follow saved arguments
 * @types: of the arguments
 * @args: what ks_args_save() wrote
 *
 * Context: Any.
 * Return: the offset of the fields.
 */
size_t ks_args_skip(const struct ks_arg_types *types, const void *args)
{
	size_t pos = types->nr * sizeof(u64);

	for (unsigned int i = 0; i < types->nr; i++)
		if (ks_type_is_string(types->types[i]))
			pos += ks_string_size(((const struct ks_rec_string *)(args + pos))->length);
	return pos;
}

/**
 * ks_args_withdraw() - erase the kernel memory that a process may have chosen
 * @stash: a call with arguments or fields that has failed with EFAULT
 * @args: what ks_args_save() wrote for it
 * @size: of that
 *
 * Nothing shows at entry that a static function's parameter is __user. That it then refuses a
 * kernel address does. @stash->doubtful has a bit for each string, of the arguments and then
 * of the fields, that was read from such an address.
 *
 * Context: The return handler of the call.
 * Return: the new size, a multiple of KS_RECORD_ALIGN. The bytes that it gave up are zero.
 */
size_t ks_args_withdraw(const struct ks_stash *stash, void *args, size_t size)
{
	const struct ks_arg_plan *plan = &stash->function->plan;
	size_t pos = plan->args.nr * sizeof(u64), end = ks_args_skip(&plan->args, args);

	if (plan->fetch)
		end += ks_fields_size(plan->fetch, args + end);

	for (u32 doubtful = stash->doubtful; doubtful; doubtful >>= 1) {
		struct ks_rec_string *string = args + pos;
		size_t next = pos + ks_string_size(string->length);

		if (doubtful & 1) {
			pos += ks_string_close(string, 0, KS_STRING_FAULT);
			memmove(args + pos, args + next, end - next);
			end -= next - pos;
		} else {
			pos = next;
		}
	}
	memset(args + end, 0, size - end);
	return ALIGN(end, KS_RECORD_ALIGN);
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

static void retry_strings(const struct ks_arg_types *types, void *args, size_t size)
{
	size_t pos = types->nr * sizeof(u64);
	const u64 *values = args;

	for (unsigned int i = 0; i < types->nr; i++) {
		struct ks_rec_string *string = args + pos;

		if (!ks_type_is_string(types->types[i]))
			continue;
		if (is_worth_retrying(string, values[i]))
			size += retry_string(string, values[i], size - pos - ks_string_size(0));
		pos += ks_string_size(string->length);
	}
}

/**
 * ks_args_finish() - add what could not be had at entry, and erase what should not have been
 * @stash: has arguments or fields. They are rewritten, so nobody else may be reading them.
 * @retval: the raw register
 *
 * A handler cannot fault a page in, but by its return the function has usually done so.
 *
 * Context: The return handler of the call, once.
 */
void ks_args_finish(struct ks_stash *stash, u64 retval)
{
	const struct ks_arg_plan *plan = &stash->function->plan;
	const struct ks_origin origin = { .ret = stash->function->ret, .retval = retval };
	void *args = ks_stash_args(stash);
	const struct mm_struct *mm = ((struct retry *)(args + stash->args_size))->mm;
	/* After an exec the same address holds something else. */
	bool retry = mm && mm == current->mm;
	size_t size;

	if (unlikely(ks_result_is_efault(retval)))
		stash->args_size = ks_args_withdraw(stash, args, stash->args_size);
	if (likely(!retry && !plan->fetch))
		return;
	if (retry)
		retry_strings(&plan->args, args, stash->args_size);

	/* In totals the flag would part equal values. */
	size = ks_args_skip(&plan->args, args);
	if (plan->fetch)
		size += ks_fields_finish(plan->fetch, &origin, args + size, retry,
					 stash->sink->store->counting ? 0 : KS_STRING_AT_RETURN);
	stash->args_size = pad(args, size);
}
