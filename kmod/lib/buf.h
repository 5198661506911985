/* SPDX-License-Identifier: GPL-2.0 */
/* A byte buffer that grows. It has no lock: its owner serialises all use. */
#ifndef _KS_BUF_H
#define _KS_BUF_H

#include <linux/types.h>

/*
 * All zeroes is an empty buffer. One that fails to grow sets @failed and ignores further
 * additions, so a writer can make many and check once, with ks_buf_settle().
 */
struct ks_buf {
	char *data;
	size_t len;
	size_t size;
	size_t spare;	/* room that additions must leave free */
	size_t refused;	/* the size that the memory limit denied it when it last grew, or 0 */
	bool failed;
	bool exempt;	/* from the memory limit */
};

/* For a buffer that holds an array of *@item. */
#define ks_buf_for_each(item, buf) \
	for (item = (void *)(buf)->data; (char *)(item) - (buf)->data < (buf)->len; (item)++)

void *ks_buf_room(struct ks_buf *buf, size_t len);
void *ks_buf_extend(struct ks_buf *buf, size_t len);
void ks_buf_append(struct ks_buf *buf, const void *data, size_t len);
__printf(2, 3) void ks_buf_printf(struct ks_buf *buf, const char *fmt, ...);
void ks_buf_escape(struct ks_buf *buf, const char *text, size_t len);
int ks_buf_settle(struct ks_buf *buf, size_t start);
void ks_buf_free(struct ks_buf *buf);

#endif /* _KS_BUF_H */
