// SPDX-License-Identifier: GPL-2.0

#include <linux/in.h>
#include <linux/in6.h>
#include <linux/netlink.h>
#include <linux/sched/task_stack.h>
#include <linux/swab.h>
#include <linux/un.h>
#include <asm/syscall.h>

#include "peek.h"
#include "read.h"

static_assert(sizeof(struct sockaddr_un) == KS_SOCKADDR_MAX);
static_assert(!IS_ENABLED(CONFIG_CPU_BIG_ENDIAN), "numbers are read into the low end of a u64");

/* A wrapper's only argument is the user's registers. */
u64 ks_read_syscall_argument(unsigned int index)
{
	unsigned long args[6];

	syscall_get_arguments(current, task_pt_regs(current), args);
	return index < ARRAY_SIZE(args) ? args[index] : 0;
}

static int peek_at(void *dst, struct ks_place place, size_t len)
{
	if (place.space == KS_SPACE_KERNEL)
		return ks_peek(dst, place.at, len);
	return place.space == KS_SPACE_USER ? ks_peek_user(dst, place.at, len) : -EFAULT;
}

/*
 * A pointer that was found in user memory is the user's choice, and so are all that
 * it leads to. @user says the same of the first.
 */
struct ks_place ks_read_hops(const struct ks_fetch *fetch, u64 pointer, bool user)
{
	for (unsigned int i = 0;; i++) {
		bool last = i + 1 == fetch->nr_hops;
		struct ks_place place;

		/* These are common, and taking the fault would be slow. */
		if (pointer < PAGE_SIZE || IS_ERR_VALUE(pointer))
			return (struct ks_place){ 0, last && !pointer ? KS_SPACE_NULL : KS_SPACE_NONE };

		user = user || fetch->user_hops & BIT(i) || ks_is_user_pointer(pointer);
		place.at = pointer + fetch->offsets[i];
		place.space = user || place.at < TASK_SIZE_MAX ? KS_SPACE_USER : KS_SPACE_KERNEL;
		if (last)
			return place;

		user = place.space == KS_SPACE_USER;
		if (peek_at(&pointer, place, sizeof(pointer)))
			return (struct ks_place){ 0, KS_SPACE_NONE };
	}
}

bool ks_read_stored_number(const struct ks_fetch *fetch, struct ks_place place, u64 *raw)
{
	*raw = place.space == KS_SPACE_VALUE ? place.at : 0;
	if (place.space != KS_SPACE_VALUE && peek_at(raw, place, fetch->size))
		return false;

	if (fetch->shape == KS_SHAPE_BIG_ENDIAN)
		*raw = swab64(*raw) >> (64 - 8 * fetch->size);
	if (fetch->width) {
		*raw = *raw >> fetch->shift & GENMASK_ULL(fetch->width - 1, 0);
		if (fetch->type == KS_TYPE_S64)
			*raw = sign_extend64(*raw, fetch->width - 1);
	}
	return true;
}

static int read_string(char *dst, struct ks_place place, size_t room)
{
	if (place.space != KS_SPACE_KERNEL && place.space != KS_SPACE_USER)
		return -EFAULT;
	return ks_peek_string(dst, place.at, room, place.space == KS_SPACE_USER);
}

static size_t sockaddr_size(sa_family_t family)
{
	switch (family) {
	case AF_INET:
		return offsetofend(struct sockaddr_in, sin_addr);
	case AF_INET6:
		return offsetofend(struct sockaddr_in6, sin6_addr);
	case AF_NETLINK:
		return sizeof(struct sockaddr_nl);
	case AF_UNIX:
		/* The first byte of the path is a NUL if the name is abstract. */
		return offsetof(struct sockaddr_un, sun_path) + 1;
	default:
		return sizeof(family);
	}
}

/* What lies beyond the address is some other part of the caller's memory, and is left there. */
static int read_sockaddr(char *dst, struct ks_place place)
{
	sa_family_t family;
	size_t size;
	int rest;

	if (peek_at(&family, place, sizeof(family)))
		return -EFAULT;
	size = sockaddr_size(family);
	if (peek_at(dst, place, size))
		return -EFAULT;
	if (family != AF_UNIX)
		return size;

	place.at += size;
	rest = read_string(dst + size, place, KS_SOCKADDR_MAX - size);
	return rest < 0 ? rest : size + rest;
}

/*
 * Reads what is no number into @room bytes, which are more than the fetch's size. Gives
 * the length, which is @room for a string that has not ended by then, or -EFAULT.
 */
int ks_read_bytes(const struct ks_fetch *fetch, struct ks_place place, char *dst, size_t room)
{
	if (fetch->source == KS_SOURCE_COMM)
		return strnlen(memcpy(dst, current->comm, KS_COMM_LEN), KS_COMM_LEN);

	switch (fetch->shape) {
	case KS_SHAPE_STRING:
		return read_string(dst, place, room);
	case KS_SHAPE_CHARS:
		return read_string(dst, place, fetch->size);
	case KS_SHAPE_SOCKADDR:
		return read_sockaddr(dst, place);
	default:
		return peek_at(dst, place, fetch->size) ? -EFAULT : fetch->size;
	}
}
