// SPDX-License-Identifier: GPL-2.0

#include "attach.h"
#include "pool.h"

/**
 * ks_attach_init() - make an attachment that has no functions
 * @attachment: the result
 * @policy: that of the functions that it will get
 *
 * Context: any.
 */
void ks_attach_init(struct ks_attachment *attachment, const struct ks_policy *policy)
{
	*attachment = (struct ks_attachment){ .policy = policy };
	INIT_LIST_HEAD(&attachment->pools);
	INIT_LIST_HEAD(&attachment->hooks);
}

/**
 * ks_attach_collect_misses() - move the misses that kprobes has counted to the functions
 * @attachment: any
 *
 * Those since the last time are forgotten if the channel is stopped, so call this
 * before it starts or stops.
 *
 * Context: under ks_config_lock.
 */
void ks_attach_collect_misses(struct ks_attachment *attachment)
{
	struct ks_pool *pool;

	list_for_each_entry(pool, &attachment->pools, node)
		ks_pool_collect_misses(pool);
}

/**
 * ks_attach_run() - make calls cheap while the channel is stopped, or undo that
 * @attachment: any
 * @running: true before the sink's flag is set, and false after it is cleared
 *
 * Context: under ks_config_lock.
 */
void ks_attach_run(struct ks_attachment *attachment, bool running)
{
	if (attachment->ops && attachment->ops->run)
		attachment->ops->run(attachment, running);
}
