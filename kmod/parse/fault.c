// SPDX-License-Identifier: GPL-2.0

#include <linux/string.h>
#include <uapi/kretstack_value.h>

#include "fault.h"

static bool parse_result(struct ks_fault_step *step, const char *text)
{
	u32 error;

	if (!strcmp(text, "unwritten"))
		step->result = KS_GIVE_UNWRITTEN;
	else if (!strcmp(text, "unread"))
		step->result = KS_GIVE_UNREAD;
	else if (*text == '-' && !kstrtouint(text + 1, 10, &error) && error <= KS_MAX_ERRNO)
		step->value = -(u64)error;
	else
		return !strcmp(text, "0");
	return true;
}

/**
 * ks_fault_step_parse() - parse RESULT:NTH[:FRAMES:PATH]
 * @step: the result
 * @text: is cut up
 * @err: why it failed
 *
 * Context: any.
 * Return: 0 or -EINVAL.
 */
int ks_fault_step_parse(struct ks_fault_step *step, char *text, struct ks_error *err)
{
	const char *result = strsep(&text, ":"), *nth = strsep(&text, ":"), *frames = strsep(&text, ":");

	*step = (struct ks_fault_step){};
	if (!parse_result(step, result))
		return ks_fail(err, -EINVAL, "a fault gives 0, a negative errno, unread or unwritten, not '%.32s'",
			       result);
	if (!nth || kstrtouint(nth, 10, &step->nth) ||
	    (frames && (!text || kstrtouint(frames, 10, &step->frames) || step->frames > KS_MAX_FRAMES ||
			kstrtouint(text, 16, &step->path))))
		return ks_fail(err, -EINVAL, "a fault is RESULT:NTH[:FRAMES:PATH], with up to %d frames",
			       KS_MAX_FRAMES);
	return 0;
}
