// SPDX-License-Identifier: GPL-2.0

#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "attach/probe.h"
#include "channel/spec.h"
#include "control.h"
#include "error_log.h"
#include "records.h"
#include "report.h"

#define WRITE_MAX	SZ_4M
/* Few enough to hold little memory, and many enough to share a grace period. */
#define CHECKS_IN_BATCH	256

struct ks_control *ks_control_create(struct ks_channel *channel, struct ks_stream *answers)
{
	struct ks_control *control = kvzalloc(sizeof(*control), GFP_KERNEL);

	if (control) {
		control->channel = channel;
		control->answers = answers;
	}
	return control;
}

void ks_control_free(struct ks_control *control)
{
	kvfree(control);
}

static int answer_failed(struct ks_control *control, int error)
{
	if (error == -ENOBUFS)
		return ks_fail(&control->err, error, "too many answers have not been read");
	return error ? ks_fail_nomem(&control->err) : 0;
}

static int answer_probes(struct ks_control *control, const struct ks_spec *spec, bool armed)
{
	struct ks_stream *stream = control->answers;
	struct ks_probe *probe;
	int ret = ks_stream_lock(stream);

	if (ret)
		return answer_failed(control, ret);
	list_for_each_entry(probe, &spec->probes, node)
		ret = ret ?: armed ? ks_stream_send_site(stream, probe->site) :
				     ks_record_probe(&stream->out, probe->site, 0);
	ks_stream_unlock(stream);
	return answer_failed(control, ret);
}

static int run_add(struct ks_control *control, struct ks_batch *batch)
{
	struct ks_channel *channel = control->channel;
	struct ks_spec *spec;
	int ret;

	/* A list may well name a function twice. */
	if (control->cmd.bare && ks_channel_find(channel, &control->cmd.spec))
		return 0;

	spec = ks_channel_add(channel, &control->cmd, &control->err);
	if (IS_ERR(spec))
		return PTR_ERR(spec);

	ret = control->answers ? answer_probes(control, spec, true) : 0;
	if (ret)
		ks_channel_del(channel, spec, batch);
	return ret;
}

/* Only registering tells whether kprobes takes a function. Nothing is enabled. */
static int run_check(struct ks_control *control, struct ks_batch *batch)
{
	struct ks_spec *spec;
	int ret;

	if (++control->nr_checks % CHECKS_IN_BATCH == 0)
		ks_batch_finish(batch);

	control->cmd.settings.maxactive = 1;
	spec = ks_spec_create(control->channel, &control->cmd, &control->err);
	if (IS_ERR(spec))
		return PTR_ERR(spec);

	ret = ks_spec_register(spec, batch, &control->err) ?: answer_probes(control, spec, false);
	ks_spec_discard(spec, batch);
	return ret;
}

static int run_dump(struct ks_control *control)
{
	struct ks_stream *stream = control->answers;
	int ret = ks_stream_lock(stream);

	if (ret)
		return answer_failed(control, ret);
	ret = ks_report_dump(stream, control->cmd.dump);
	ks_stream_unlock(stream);
	return answer_failed(control, ret);
}

static int run_on_spec(struct ks_control *control, struct ks_batch *batch)
{
	struct ks_spec *spec = ks_channel_find(control->channel, &control->cmd.spec);

	if (!spec)
		return ks_fail(&control->err, -ENOENT, "%s has not been added",
			       control->cmd.spec.text);

	if (control->cmd.verb == KS_VERB_DEL)
		ks_channel_del(control->channel, spec, batch);
	else if (control->cmd.verb == KS_VERB_DISABLE)
		ks_spec_disable(spec, batch);
	else if (spec->state != KS_STATE_ARMED)
		return ks_spec_arm(spec, &control->err);
	return 0;
}

static int run(struct ks_control *control, struct ks_batch *batch)
{
	const struct ks_command *cmd = &control->cmd;

	if (cmd->verb == KS_VERB_NONE)
		return 0;
	if (!control->answers && (cmd->verb == KS_VERB_CHECK || cmd->verb == KS_VERB_DUMP))
		return ks_fail(&control->err, -EINVAL, "check and dump are for " KS_DEVICE);

	/* The other commands must find the removals done. */
	if (cmd->verb != KS_VERB_DEL && cmd->verb != KS_VERB_DISABLE && cmd->verb != KS_VERB_CHECK)
		ks_batch_finish(batch);

	switch (cmd->verb) {
	case KS_VERB_ADD:
		return run_add(control, batch);
	case KS_VERB_CHECK:
		return run_check(control, batch);
	case KS_VERB_SET:
		return ks_channel_set(control->channel, &cmd->settings, cmd->given, &control->err);
	case KS_VERB_START:
	case KS_VERB_STOP:
		ks_channel_run(control->channel, cmd->verb == KS_VERB_START);
		return 0;
	case KS_VERB_CLEAR:
		ks_channel_clear(control->channel);
		return 0;
	case KS_VERB_DUMP:
		return run_dump(control);
	default:
		return run_on_spec(control, batch);
	}
}

/* Gives an error if the refusal could not be told. */
static int refuse(struct ks_control *control, int error)
{
	struct ks_stream *stream = control->answers;
	int ret;

	if (!stream) {
		ks_refusals_add(control->line, control->err.reason);
		return 0;
	}

	ret = ks_stream_lock(stream);
	if (ret)
		return ret;
	ret = ks_record_refusal(&stream->out, error, control->line, control->err.reason);
	ks_stream_unlock(stream);
	return ret;
}

static int end_line(struct ks_control *control, struct ks_batch *batch)
{
	size_t len = control->len;
	int ret;

	control->len = 0;
	control->line[len] = '\0';
	memcpy(control->words, control->line, len + 1);

	ret = ks_command_parse(&control->cmd, control->words, len, &control->channel->defaults,
			       &control->err) ?: run(control, batch);
	if (ret && !refuse(control, ret) && control->answers && control->cmd.verb == KS_VERB_CHECK)
		return 0;
	return ret;
}

static int take_byte(struct ks_control *control, char byte, struct ks_batch *batch)
{
	if (byte == '\n' || byte == '\r') {
		/* Arming a long list takes a while. */
		if (fatal_signal_pending(current))
			return -EINTR;
		return end_line(control, batch);
	}

	if (control->len == KS_LINE_MAX) {
		control->line[KS_LINE_MAX] = '\0';
		refuse(control, ks_fail(&control->err, -E2BIG, "a line has at most %d bytes",
					KS_LINE_MAX));
		return -E2BIG;
	}

	control->line[control->len++] = byte;
	return 0;
}

static int take_bytes(struct ks_control *control, const char *bytes, size_t count)
{
	struct ks_batch batch = KS_BATCH_INIT(batch);
	int ret = 0;

	if (mutex_lock_killable(&ks_config_lock))
		return -EINTR;
	for (size_t i = 0; i < count && !ret; i++)
		ret = take_byte(control, bytes[i], &batch);
	if (ret)
		control->len = 0;
	ks_batch_finish(&batch);
	mutex_unlock(&ks_config_lock);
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
	return ret ?: count;
}

/* Runs a last line that has no newline. */
int ks_control_flush(struct ks_control *control)
{
	/* A writer that is killed may have got only half way through its line. */
	if (!READ_ONCE(control->len) || (current->flags & PF_SIGNALED))
		return 0;
	return take_bytes(control, "\n", 1);
}
