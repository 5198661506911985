/* SPDX-License-Identifier: GPL-2.0 */
/* What the parser takes from the kernel's library, on top of the C library. */
#ifndef _HOST_LINUX_KERNEL_H
#define _HOST_LINUX_KERNEL_H

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <linux/types.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define u8 __u8
#define u32 __u32
#define s32 __s32
#define u64 __u64

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define sizeof_field(type, member) sizeof(((type *)0)->member)

__attribute__((format(printf, 3, 4)))
static inline int scnprintf(char *dst, size_t size, const char *format, ...)
{
	va_list args;
	size_t len;

	va_start(args, format);
	len = vsnprintf(dst, size, format, args);
	va_end(args);
	return len < size ? len : size - 1;
}

static inline int kstrtou64(const char *text, unsigned int base, u64 *result)
{
	char *end;

	if (!isxdigit((unsigned char)text[*text == '+']))
		return -EINVAL;
	errno = 0;
	*result = strtoull(text, &end, base);
	return *end ? -EINVAL : -errno;
}

static inline int kstrtouint(const char *text, unsigned int base, unsigned int *result)
{
	u64 wide = 0;
	int ret = kstrtou64(text, base, &wide);

	if (ret || wide > UINT_MAX)
		return ret ?: -ERANGE;
	*result = wide;
	return 0;
}

#endif
