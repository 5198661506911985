// SPDX-License-Identifier: GPL-2.0

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "channel/channel.h"
#include "params.h"

static char *values[KS_NR_KEYS];

#define SETTING(name, key, description)				\
	module_param_named(name, values[key], charp, 0400);	\
	MODULE_PARM_DESC(name, description)

SETTING(maxactive, KS_KEY_MAXACTIVE, "calls of one function that can be open at once (1024)");
SETTING(depth, KS_KEY_DEPTH, "0 to 127 cuts deeper stacks; full skips calls of over 127 frames");
SETTING(ret, KS_KEY_RET, "return type: auto void bool s8 u8 s16 u16 s32 u32 s64 u64 plain64 ptr");
SETTING(args, KS_KEY_ARGS, "types of the arguments to save: those of ret, str and ustr");
SETTING(fetch, KS_KEY_FETCH, "values to save, or to count by: NAME=+8($arg1):u32,...");
SETTING(where, KS_KEY_WHERE, "keep only calls that meet this condition: $arg2 > 8 && $retval < 0");
SETTING(errors, KS_KEY_ERRORS, "keep only these failures: all, or errnos and NULL");
SETTING(min_us, KS_KEY_MIN_US, "keep only calls that took at least this long");
SETTING(pid, KS_KEY_PID, "keep only these processes");
SETTING(follow, KS_KEY_FOLLOW, "1: pid also covers children forked later");
SETTING(comm, KS_KEY_COMM, "keep only tasks whose name matches this glob");
SETTING(cgroup, KS_KEY_CGROUP, "keep only tasks in or below this cgroup v2");
SETTING(exclude, KS_KEY_EXCLUDE, "globs of functions that a glob leaves out");
SETTING(unique, KS_KEY_UNIQUE, "1: leave out the functions that an earlier spec has armed");
SETTING(self, KS_KEY_SELF, "1: keep the calls of the reader too");
SETTING(scope, KS_KEY_SCOPE, "any, outer or inner: inner calls are kept only inside outer ones");
SETTING(attach, KS_KEY_ATTACH, "kretprobe: one for each function; shared: one for all; auto");
SETTING(mode, KS_KEY_MODE, "stream: a record for each call; count: totals");
SETTING(buffer_kb, KS_KEY_BUFFER_KB, "buffer for each CPU (1024)");
SETTING(stacks, KS_KEY_STACKS, "distinct stacks that get an id (16384)");
SETTING(unwinder, KS_KEY_UNWINDER, "auto, kernel or verify");
SETTING(max_cpu, KS_KEY_MAX_CPU, "stop if the handlers take over this percentage of a CPU for 5 s (50)");

/* Unlike a charp it has no limit of 1024 bytes, and it grows if it is given again. */
static int probes_set(const char *value, const struct kernel_param *param)
{
	char **list = param->arg;
	char *longer = *list ? kasprintf(GFP_KERNEL, "%s,%s", *list, value) :
			       kstrdup(value, GFP_KERNEL);

	if (!longer)
		return -ENOMEM;

	kfree(*list);
	*list = longer;
	return 0;
}

static void probes_free(void *list)
{
	kfree(*(char **)list);
}

static const struct kernel_param_ops probes_ops = {
	.set = probes_set,
	.get = param_get_charp,
	.free = probes_free,
};

static char *probes;
module_param_cb(probes, &probes_ops, &probes, 0400);
MODULE_PARM_DESC(probes, "the first specs, [MODULE:]FUNCTION[@ADDRESS] or globs, with commas between them");

static int apply_settings(struct ks_channel *channel, struct ks_settings *settings,
			  struct ks_error *err)
{
	*settings = channel->defaults;
	for (int key = 0; key < KS_NR_KEYS; key++) {
		char *value = kstrdup(values[key] ?: "", GFP_KERNEL);
		int ret = value ? ks_settings_set(settings, ks_settings_key_name(key), value, err) :
				  ks_fail_nomem(err);

		kfree(value);
		if (ret < 0)
			return ret;
	}
	return ks_channel_set(channel, settings, KS_KEYS_ALL, err);
}

static int add_probes(struct ks_channel *channel, struct ks_command *cmd, struct ks_error *err)
{
	char *list = kstrdup(probes ?: "", GFP_KERNEL), *rest = list;
	int ret = list ? 0 : ks_fail_nomem(err);

	while (!ret && rest) {
		const char *text = strim(strsep(&rest, ","));

		if (!*text)
			continue;
		ret = ks_spec_name_parse(&cmd->spec, text, err);
		if (!ret && !ks_channel_find(channel, &cmd->spec))
			ret = PTR_ERR_OR_ZERO(ks_channel_add(channel, cmd, err));
		if (ret)
			pr_err("cannot probe %*pE\n", (int)strlen(text), text);
	}
	kfree(list);
	return ret;
}

/**
 * ks_params_apply() - give a channel the settings and specs of the module's parameters
 * @channel: the default channel
 *
 * Context: module init, under ks_config_lock.
 * Return: 0, or a negative errno whose reason is in the kernel log.
 */
int ks_params_apply(struct ks_channel *channel)
{
	struct ks_command *cmd = kzalloc(sizeof(*cmd), GFP_KERNEL);
	struct ks_error err;
	int ret;

	if (!cmd)
		return -ENOMEM;

	ret = apply_settings(channel, &cmd->settings, &err);
	if (!ret)
		ret = add_probes(channel, cmd, &err);
	if (ret)
		pr_err("%*pE\n", (int)strlen(err.reason), err.reason);
	kfree(cmd);

	/* insmod would report these two as a fault in the module's file. */
	return ret == -ENOENT || ret == -ESRCH ? -EINVAL : ret;
}
