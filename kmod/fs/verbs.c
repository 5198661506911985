// SPDX-License-Identifier: GPL-2.0

#include "capture/fault.h"
#include "channel/branch.h"
#include "channel/function.h"
#include "channel/notifier.h"
#include "lib/memory.h"
#include "records.h"
#include "report.h"
#include "verbs.h"

#define FEWER_FUNCTIONS	"the answer lists every function, so name fewer"
#define REFUSAL_MAX	(sizeof(struct ks_rec_refusal) + KS_LINE_MAX + KS_REASON_LEN + KS_RECORD_ALIGN)

static int lock_answers(struct ks_stream *answers, struct ks_error *err)
{
	if (ks_stream_lock(answers))
		return ks_fail(err, -ENOBUFS, "too many answers have not been read");
	/* An answer that runs out of memory must leave room to say so. */
	answers->out.spare = REFUSAL_MAX;
	return 0;
}

/* Writing a record fails only for lack of memory. @remedy makes the answer shorter. */
static int unlock_answers(struct ks_stream *answers, int error, const char *remedy,
			  struct ks_error *err)
{
	size_t refused = answers->out.refused;

	answers->out.spare = 0;
	ks_stream_unlock(answers);
	if (error && refused)
		return ks_memory_refusal(refused, remedy, err);
	return error ? ks_fail_nomem(err) : 0;
}

static int answer_add(const struct ks_spec *spec, struct ks_stream *answers, struct ks_error *err)
{
	const struct ks_function *function;
	int ret = lock_answers(answers, err);
	size_t size = 0;

	if (ret)
		return ret;

	/* A buffer that grew by doubling would need up to three times the room. */
	list_for_each_entry(function, &spec->functions, node)
		if (ks_function_is_armed(function))
			size += ks_record_probe_size(function->site);
	ks_buf_room(&answers->out, size);
	ret = ks_buf_settle(&answers->out, answers->out.len);

	list_for_each_entry(function, &spec->functions, node)
		if (!ret && ks_function_is_armed(function))
			ret = ks_stream_send_site(answers, function->site);
	return unlock_answers(answers, ret, FEWER_FUNCTIONS, err);
}

static int run_add(struct ks_channel *channel, const struct ks_command *cmd,
		   struct ks_stream *answers, struct ks_error *err)
{
	struct ks_spec *spec;
	int ret;

	/* A list may well name a function twice. */
	if (cmd->bare && ks_channel_find(channel, &cmd->spec))
		return 0;

	spec = ks_channel_add(channel, cmd, err);
	if (IS_ERR(spec))
		return PTR_ERR(spec);

	ret = answers ? answer_add(spec, answers, err) : 0;
	if (ret)
		ks_channel_del(channel, spec);
	return ret;
}

static int answer_check(const struct ks_spec *spec, const struct ks_buf *targets,
			struct ks_stream *answers, struct ks_error *err)
{
	const struct ks_target *target;
	int ret = lock_answers(answers, err);

	if (ret)
		return ret;
	ks_buf_for_each(target, targets) {
		struct ks_site site = ks_spec_describe(spec, target);

		if (!target->unfit)
			ret = ks_record_probe(&answers->out, &site, 0);
		else if (spec->name.glob)
			ret = ks_record_skipped(&answers->out, &site, target->error, target->unfit);
		if (ret)
			break;
		cond_resched();
	}
	return unlock_answers(answers, ret, FEWER_FUNCTIONS, err);
}

static int run_check(struct ks_channel *channel, const struct ks_command *cmd,
		     struct ks_stream *answers, struct ks_error *err)
{
	struct ks_buf targets = { .exempt = true };
	struct ks_spec *spec;
	int ret;

	spec = ks_spec_create(&channel->sink, &channel->roster, channel->default_filter, cmd, err);
	if (IS_ERR(spec))
		return PTR_ERR(spec);

	spec->nr_before = channel->nr_specs;
	ret = ks_spec_check(spec, &targets, err);
	if (!ret)
		ret = answer_check(spec, &targets, answers, err);
	ks_buf_free(&targets);
	ks_spec_free(spec);
	return ret;
}

static int run_dump(enum ks_dump dump, struct ks_stream *answers, struct ks_error *err)
{
	int ret = lock_answers(answers, err);

	if (ret)
		return ret;
	return unlock_answers(answers, ks_report_dump(answers, dump),
			      "the answer has no room, so lower stacks, maxactive or buffer_kb", err);
}

static int answer_original(const struct ks_buf *originals, struct ks_stream *answers,
			   struct ks_error *err)
{
	const struct ks_rec_original *original;
	int ret = lock_answers(answers, err);

	if (ret)
		return ret;
	ks_buf_for_each(original, originals)
		if (!ret)
			ret = ks_record_add(&answers->out, KS_REC_ORIGINAL, &original->rec,
					    sizeof(*original), NULL, 0);
	return unlock_answers(answers, ret, "ask for less code", err);
}

static int run_original(const struct ks_command *cmd, struct ks_stream *answers,
			struct ks_error *err)
{
	struct ks_buf originals = {};
	int ret = ks_branch_originals(cmd, &originals, err);

	if (!ret)
		ret = answer_original(&originals, answers, err);
	ks_buf_free(&originals);
	return ret;
}

static int refuse_unknown(const struct ks_command *cmd, struct ks_error *err)
{
	return ks_fail(err, -ENOENT, "%s has not been added", cmd->spec.text);
}

static int run_del(struct ks_channel *channel, const struct ks_command *cmd, struct ks_error *err)
{
	struct ks_set *set = ks_set_find(&channel->roster.sets, cmd->spec.text);
	struct ks_spec *spec = ks_channel_find(channel, &cmd->spec);

	if (!strcmp(cmd->spec.text, "*")) {
		ks_channel_del_all(channel);
		return 0;
	}

	if (spec)
		ks_channel_del(channel, spec);
	if (set)
		ks_set_free(set);
	return spec || set ? 0 : refuse_unknown(cmd, err);
}

static int run_switch(struct ks_channel *channel, const struct ks_command *cmd,
		      struct ks_error *err)
{
	struct ks_spec *spec = ks_channel_find(channel, &cmd->spec);

	if (!spec)
		return refuse_unknown(cmd, err);

	if (cmd->verb == KS_VERB_DISABLE) {
		ks_spec_disable(spec);
		return 0;
	}
	if (spec->state == KS_STATE_ARMED)
		return 0;
	/* It has failed on one module, and has kept its other functions. */
	if (spec->nr_armed)
		ks_spec_disable(spec);
	return ks_spec_arm(spec, err);
}

/* These answer only if they fail, and leave alone all that a dump of counts is made from. */
static bool can_pass_totals(enum ks_verb verb)
{
	return verb == KS_VERB_NONE || verb == KS_VERB_MEMBER || verb == KS_VERB_OMIT ||
	       verb == KS_VERB_DISABLE || verb == KS_VERB_RESUME || verb == KS_VERB_STOP;
}

int ks_verbs_run(struct ks_channel *channel, const struct ks_command *cmd,
		 struct ks_stream *answers, struct ks_error *err)
{
	if (!answers && (cmd->verb == KS_VERB_CHECK || cmd->verb == KS_VERB_DUMP))
		return ks_fail(err, -EINVAL, "check and dump are for " KS_DEVICE);
	if (!answers && (cmd->verb == KS_VERB_BRANCH || cmd->verb == KS_VERB_ORIGINAL))
		return ks_fail(err, -EINVAL, "branch and original are for " KS_DEVICE);
	if (!answers && cmd->verb == KS_VERB_FAULT)
		return ks_fail(err, -EINVAL, "fault is for " KS_DEVICE);
	if (answers && !can_pass_totals(cmd->verb) && ks_stream_finish_totals(answers))
		return ks_fail(err, -ENOMEM, "the last dump of counts has no room to wait in: read it first");

	switch (cmd->verb) {
	case KS_VERB_ADD:
		return run_add(channel, cmd, answers, err);
	case KS_VERB_CHECK:
		return run_check(channel, cmd, answers, err);
	case KS_VERB_DEL:
		return run_del(channel, cmd, err);
	case KS_VERB_ENABLE:
	case KS_VERB_DISABLE:
		return run_switch(channel, cmd, err);
	case KS_VERB_MEMBER:
	case KS_VERB_OMIT:
		return ks_set_add(&channel->roster.sets, cmd, channel->sink.pid_ns, err);
	case KS_VERB_RESUME:
		ks_notifier_resume(channel, cmd->spec.text);
		return 0;
	case KS_VERB_SET:
		return ks_channel_set(channel, &cmd->settings, cmd->given, err);
	case KS_VERB_START:
	case KS_VERB_STOP:
		ks_channel_heed_meter(channel);
		ks_channel_run(channel, cmd->verb == KS_VERB_START);
		return 0;
	case KS_VERB_CLEAR:
		ks_channel_clear(channel);
		return 0;
	case KS_VERB_DUMP:
		return run_dump(cmd->dump, answers, err);
	case KS_VERB_BRANCH:
		return ks_branch_add(channel, cmd, err);
	case KS_VERB_ORIGINAL:
		return run_original(cmd, answers, err);
	case KS_VERB_FAULT:
		return ks_faults_set(&channel->sink, cmd->faults, cmd->nr_faults, err);
	default:
		return 0;
	}
}
