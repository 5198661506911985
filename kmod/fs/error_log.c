// SPDX-License-Identifier: GPL-2.0

#include <linux/ktime.h>
#include <linux/string.h>

#include "error_log.h"
#include "lib/error.h"

#define KEPT	16

/* Static, so that running out of memory can be logged too. */
static struct refusal {
	struct timespec64 time;
	char command[256];
	char reason[KS_REASON_LEN];
} refusals[KEPT];
static unsigned long nr_refusals;

void ks_error_log_add(const char *command, const char *reason)
{
	struct refusal *refusal = &refusals[nr_refusals++ % KEPT];

	ktime_get_ts64(&refusal->time);
	strscpy(refusal->command, command, sizeof(refusal->command));
	strscpy(refusal->reason, reason, sizeof(refusal->reason));
}

int ks_error_log_print(struct ks_channel *channel, struct ks_buf *out)
{
	for (unsigned long i = nr_refusals > KEPT ? nr_refusals - KEPT : 0; i < nr_refusals; i++) {
		const struct refusal *refusal = &refusals[i % KEPT];

		ks_buf_printf(out, "[%lld.%06ld] \"", refusal->time.tv_sec,
			      refusal->time.tv_nsec / NSEC_PER_USEC);
		ks_buf_escape(out, refusal->command, strlen(refusal->command));
		ks_buf_printf(out, "\": ");
		ks_buf_escape(out, refusal->reason, strlen(refusal->reason));
		ks_buf_printf(out, "\n");
	}
	return ks_buf_settle(out, 0);
}
