// SPDX-License-Identifier: GPL-2.0

#include <linux/ctype.h>
#include <linux/fs_context.h>

#include "guard.h"
#include "message.h"
#include "tree.h"

/* Leaves digits out, or a message with a process id in it would make every tree news. */
static u32 hash_words(const char *text, size_t len)
{
	u32 hash = 0;

	for (size_t i = 0; i < len; i++)
		if (!isdigit(text[i]))
			hash = hash * 31 + text[i];
	return hash;
}

static void add_message(struct ks_stash *call, enum ks_message_source source, const char *text,
			size_t len)
{
	struct ks_tree *tree = call->branch.tree;
	size_t kept = min_t(size_t, len, KS_MESSAGE_MAX);
	struct ks_rec_node *node = ks_tree_note(call, KS_NODE_MESSAGE, kept + 1);

	ks_tree_note_failure(call, hash_words(text, kept));
	if (!node)
		return;

	node->value = source;
	memcpy(node + 1, text, kept);

	/* The tracepoint does not pass KERN_CONT on, but printk writes such text in place. */
	if (source == KS_MESSAGE_LOG) {
		if (text == tree->log_end)
			node->flags |= KS_NODE_CONTINUED;
		tree->log_end = text + len;
	}
}

static void on_message(const struct ks_sink *sink, enum ks_message_source source, const char *text,
		       size_t len)
{
	struct ks_stash *call;
	unsigned long flags;

	preempt_disable_notrace();
	if (ks_guard_enter(&flags)) {
		call = ks_tree_innermost(sink, ks_current_context());
		if (call)
			add_message(call, source, text, len);
		ks_guard_exit(flags);
	}
	preempt_enable_notrace();
}

/**
 * ks_message_on_console() - the probe of the tracepoint console
 * @sink: a struct ks_sink
 * @text: in printk's buffer, without its level or its newline
 * @len: of @text
 *
 * In spite of its name the tracepoint fires in printk() itself, whatever the console's level.
 *
 * Context: any.
 */
void ks_message_on_console(void *sink, const char *text, size_t len)
{
	on_message(sink, KS_MESSAGE_LOG, text, len);
}

/**
 * ks_message_on_extack() - the probe of the tracepoint netlink_extack
 * @sink: a struct ks_sink
 * @text: the message
 *
 * Context: any.
 */
void ks_message_on_extack(void *sink, const char *text)
{
	on_message(sink, KS_MESSAGE_EXTACK, text, strlen(text));
}

/**
 * ks_message_on_mount_log() - take the last message of a filesystem context
 * @sink: where it goes
 * @log: one that logfc() has just added to
 *
 * Context: at logfc()'s return, while its caller still keeps readers out of @log.
 */
void ks_message_on_mount_log(const struct ks_sink *sink, const struct fc_log *log)
{
	const char *text = log->buffer[(u8)(log->head - 1) % ARRAY_SIZE(log->buffer)];

	if (!text)
		return;

	/* A letter for the level comes first. */
	if (text[0] && text[1] == ' ')
		text += 2;
	on_message(sink, KS_MESSAGE_MOUNT, text, strlen(text));
}
