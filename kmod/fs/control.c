// SPDX-License-Identifier: GPL-2.0

#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "control.h"
#include "error_log.h"
#include "records.h"
#include "verbs.h"

#define WRITE_MAX	SZ_4M
/* Few enough to hold little memory, and many enough to share a grace period. */
#define CHECKS_IN_BATCH	256

struct ks_control *ks_control_create(struct ks_channel *channel, struct ks_stream *answers)
{
	struct ks_control *control = kvzalloc(sizeof(*control), GFP_KERNEL);

	if (control) {
		control->channel = channel;
		control->answers = answers;
		mutex_init(&control->lock);
	}
	return control;
}

void ks_control_free(struct ks_control *control)
{
	kvfree(control);
}

/* Gives an error if the refusal could not be told. Under ks_config_lock. */
static int refuse(struct ks_control *control, int error)
{
	struct ks_stream *stream = control->answers;
	int ret;

	if (!stream) {
		ks_error_log_add(control->line, control->err.reason);
		return 0;
	}

	ret = ks_stream_lock(stream);
	if (ret)
		return ret;
	ret = ks_record_refusal(&stream->out, error, control->line, control->err.reason);
	ks_stream_unlock(stream);
	return ret;
}

static int wait_for_removals(struct ks_control *control)
{
	control->nr_unreaped = 0;
	return ks_reaper_wait(control->ticket);
}

/* These only ask, so a refusal is an answer too, and the write goes on. */
static bool is_question(const struct ks_command *cmd)
{
	return cmd->verb == KS_VERB_CHECK || cmd->verb == KS_VERB_ORIGINAL;
}

/* Removals in a row share the reaper's batches. Other commands must find them done. */
static bool must_wait(const struct ks_control *control)
{
	switch (control->cmd.verb) {
	case KS_VERB_NONE:
	case KS_VERB_DEL:
	case KS_VERB_DISABLE:
		return false;
	case KS_VERB_CHECK:
	case KS_VERB_ORIGINAL:
		return control->nr_unreaped >= CHECKS_IN_BATCH;
	default:
		return control->nr_unreaped;
	}
}

/* Gives -EAGAIN, and has done nothing, if the reaper has to be waited for first. */
static int run_line_locked(struct ks_control *control, size_t len)
{
	u64 before = ks_reaper_ticket();
	int ret;

	memcpy(control->words, control->line, len + 1);
	ret = ks_command_parse(&control->cmd, control->words, len, &control->channel->defaults,
			       &control->err);
	if (!ret && must_wait(control))
		return -EAGAIN;
	if (!ret)
		ret = ks_verbs_run(control->channel, &control->cmd, control->answers, &control->err);

	if (ks_reaper_ticket() != before) {
		control->ticket = ks_reaper_ticket();
		control->nr_unreaped++;
	}
	if (ret && !refuse(control, ret) && control->answers && is_question(&control->cmd))
		return 0;
	return ret;
}

static int try_line(struct ks_control *control, size_t len)
{
	struct ks_channel *channel = control->channel;
	int ret = -EINTR;

	if (fatal_signal_pending(current) || mutex_lock_killable(&channel->command_lock))
		return -EINTR;
	if (!mutex_lock_killable(&ks_config_lock)) {
		ret = run_line_locked(control, len);
		mutex_unlock(&ks_config_lock);
	}
	mutex_unlock(&channel->command_lock);
	return ret;
}

static int run_line(struct ks_control *control)
{
	size_t len = control->len;
	int ret;

	control->len = 0;
	control->line[len] = '\0';
	for (;;) {
		ret = try_line(control, len);
		if (ret != -EAGAIN || !control->nr_unreaped)
			return ret;
		if (wait_for_removals(control))
			return -EINTR;
	}
}

static int refuse_long_line(struct ks_control *control)
{
	control->len = 0;
	control->line[KS_LINE_MAX] = '\0';
	if (mutex_lock_killable(&ks_config_lock))
		return -EINTR;
	refuse(control, ks_fail(&control->err, -E2BIG, "a line has at most %d bytes", KS_LINE_MAX));
	mutex_unlock(&ks_config_lock);
	return -E2BIG;
}

static size_t line_length(const char *bytes, const char *end)
{
	const char *at = bytes;

	while (at < end && (*at > '\r' || (*at != '\n' && *at != '\r')))
		at++;
	return at - bytes;
}

static int take_bytes(struct ks_control *control, const char *bytes, size_t count)
{
	const char *end = bytes + count;
	int ret = 0;

	if (mutex_lock_killable(&control->lock))
		return -EINTR;

	while (bytes < end && !ret) {
		size_t len = line_length(bytes, end), room = KS_LINE_MAX - control->len;

		memcpy(control->line + control->len, bytes, min(len, room));
		control->len += min(len, room);
		bytes += len;
		if (len > room) {
			ret = refuse_long_line(control);
		} else if (bytes < end) {
			bytes++;
			ret = run_line(control);
			cond_resched();
		}
	}

	/* If the writer is killed now, its commands have still taken effect. */
	wait_for_removals(control);
	mutex_unlock(&control->lock);
	return ret;
}

/* Runs each whole line, up to the first that is refused. */
ssize_t ks_control_write(struct ks_control *control, const char __user *src, size_t count)
{
	char *bytes;
	int ret;

	count = min_t(size_t, count, WRITE_MAX);
	bytes = vmemdup_user(src, count);
	if (IS_ERR(bytes))
		return PTR_ERR(bytes);

	ret = take_bytes(control, bytes, count);
	kvfree(bytes);
	return ret ? ret : count;
}

/* Runs a last line that has no newline. */
int ks_control_flush(struct ks_control *control)
{
	/* A writer that is killed may have got only half way through its line. */
	if (!READ_ONCE(control->len) || (current->flags & PF_SIGNALED))
		return 0;
	return take_bytes(control, "\n", 1);
}
