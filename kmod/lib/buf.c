// SPDX-License-Identifier: GPL-2.0

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string_helpers.h>
#include <linux/vmalloc.h>

#include "buf.h"
#include "memory.h"

/* Up to this size a buffer is not charged, so that a module at its limit can still be read. */
#define UNCHARGED_MAX	SZ_1M

static void *alloc_data(struct ks_buf *buf, size_t size)
{
	struct ks_error err;
	void *data;

	buf->refused = 0;
	if (size <= UNCHARGED_MAX || buf->exempt)
		return kvmalloc(size, KS_GFP);

	/* The reader gets only ENOMEM from open() or read(), so the reason goes to the log. */
	if (ks_memory_charge(size, "lower buffer_kb or stacks", &err)) {
		pr_notice_ratelimited("no room for a reader's copy: %s\n", err.reason);
		buf->refused = size;
		return NULL;
	}

	data = __vmalloc(size, KS_GFP);
	if (!data)
		ks_memory_refund(size);
	return data;
}

static void free_data(struct ks_buf *buf)
{
	kvfree(buf->data);
	if (buf->size > UNCHARGED_MAX && !buf->exempt)
		ks_memory_refund(buf->size);
}

static bool make_room(struct ks_buf *buf, size_t len)
{
	size_t size;
	char *data;

	len += buf->spare;
	if (buf->failed || len <= buf->size - buf->len)
		return !buf->failed;

	size = max3(buf->len + len, buf->size * 2, (size_t)SZ_1K);
	data = alloc_data(buf, size);
	if (!data) {
		buf->failed = true;
		return false;
	}

	if (buf->len)
		memcpy(data, buf->data, buf->len);
	free_data(buf);
	buf->data = data;
	buf->size = size;
	return true;
}

/**
 * ks_buf_room() - make room at the end, without using it
 * @buf: the buffer
 * @len: bytes
 *
 * Context: Process context; may sleep.
 * Return: the end, valid until the buffer next grows; or NULL. The caller adds what it writes
 *	there to @buf->len.
 */
void *ks_buf_room(struct ks_buf *buf, size_t len)
{
	return make_room(buf, len) ? buf->data + buf->len : NULL;
}

/**
 * ks_buf_extend() - add zeroes
 * @buf: the buffer
 * @len: bytes
 *
 * Context: Process context; may sleep.
 * Return: their place, valid until the buffer next grows; or NULL.
 */
void *ks_buf_extend(struct ks_buf *buf, size_t len)
{
	if (!make_room(buf, len))
		return NULL;

	buf->len += len;
	return memset(buf->data + buf->len - len, 0, len);
}

/**
 * ks_buf_append() - add a copy of some bytes, or mark the buffer as failed
 * @buf: the buffer
 * @data: the bytes
 * @len: their number
 *
 * Context: Process context; may sleep.
 */
void ks_buf_append(struct ks_buf *buf, const void *data, size_t len)
{
	if (!make_room(buf, len))
		return;

	memcpy(buf->data + buf->len, data, len);
	buf->len += len;
}

/**
 * ks_buf_printf() - add text without its NUL, or mark the buffer as failed
 * @buf: the buffer
 * @fmt: as for printk()
 * @...: the arguments of @fmt
 *
 * Context: Process context; may sleep.
 */
void ks_buf_printf(struct ks_buf *buf, const char *fmt, ...)
{
	size_t len = 0;
	va_list args;

	while (make_room(buf, len + 1)) {
		va_start(args, fmt);
		len = vsnprintf(buf->data + buf->len, buf->size - buf->len, fmt, args);
		va_end(args);

		if (len < buf->size - buf->len) {
			buf->len += len;
			return;
		}
	}
}

/**
 * ks_buf_escape() - add any bytes as printable ASCII that can stand in double quotes
 * @buf: the buffer
 * @text: the bytes
 * @len: their number
 *
 * Context: Process context; may sleep.
 */
void ks_buf_escape(struct ks_buf *buf, const char *text, size_t len)
{
	const unsigned int flags = ESCAPE_NAP | ESCAPE_APPEND | ESCAPE_SPACE | ESCAPE_SPECIAL |
				   ESCAPE_HEX;

	if (make_room(buf, len * 4))
		buf->len += string_escape_mem(text, len, buf->data + buf->len, len * 4, flags,
					      "\"\\");
}

/**
 * ks_buf_settle() - check a series of additions, which count all or not at all
 * @buf: the buffer
 * @start: its length before the series
 *
 * Context: Any.
 * Return: 0; or -ENOMEM, and the buffer is cut back to @start and usable again.
 */
int ks_buf_settle(struct ks_buf *buf, size_t start)
{
	if (!buf->failed)
		return 0;

	buf->len = start;
	buf->failed = false;
	return -ENOMEM;
}

/**
 * ks_buf_free() - free the contents, and leave an empty buffer
 * @buf: the buffer
 *
 * Context: Process context; may sleep.
 */
void ks_buf_free(struct ks_buf *buf)
{
	free_data(buf);
	*buf = (struct ks_buf){};
}
