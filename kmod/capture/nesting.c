// SPDX-License-Identifier: GPL-2.0

#include "capture.h"
#include "channel/channel.h"
#include "channel/spec.h"
#include "nesting.h"

static const void *kretprobe_tag __read_mostly;

/* Call it with any registered probe, before the first is enabled. */
void ks_hooks_learn(const struct kretprobe *rp)
{
	WRITE_ONCE(kretprobe_tag, ks_compat_kretprobe_tag(rp));
}

/*
 * Gives NULL for another tracer's instance, and for one whose probe has gone. A
 * probe is freed a grace period after that, so it outlasts this handler.
 */
static const struct ks_probe *probe_of(struct kretprobe_instance *ri)
{
	struct kretprobe *rp = ks_compat_instance_owner(ri, READ_ONCE(kretprobe_tag));

	return rp && rp->handler == ks_capture_return ? container_of(rp, struct ks_probe, rp) : NULL;
}

/* The stack that was saved for the call whose return address is at @frame, or NULL. */
const struct ks_stack *ks_hooks_stack_at(unsigned long frame)
{
	struct kretprobe_instance *ri;

	ks_compat_for_each_instance(ri)
		if (ks_compat_instance_frame(ri) == frame && probe_of(ri) &&
		    ks_stash_of(ri)->stack.nr > 1)
			return &ks_stash_of(ri)->stack;
	return NULL;
}

/* Places a call under the nearest open one that has a scope. Gives false if there is none. */
bool ks_hooks_nest(const struct ks_probe *probe, enum ks_context context,
		   struct ks_rec_nesting *nesting)
{
	struct kretprobe_instance *ri;

	*nesting = (struct ks_rec_nesting){};
	ks_compat_for_each_instance(ri) {
		const struct ks_probe *owner = probe_of(ri);
		struct ks_stash *parent = ks_stash_of(ri);

		if (!owner || owner->channel != probe->channel ||
		    owner->spec->settings.scope == KS_SCOPE_ANY || parent->who.context != context ||
		    parent->epoch != probe->channel->epoch)
			continue;

		nesting->parent_id = parent->id;
		nesting->outer_id = owner->spec->settings.scope == KS_SCOPE_OUTER ?
				    parent->id : parent->nesting.outer_id;
		if (ks_type_can_fail(probe->spec->settings.ret))
			nesting->ordinal = ++parent->nesting.children;
		return true;
	}
	return false;
}
