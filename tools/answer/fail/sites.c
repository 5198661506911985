// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <string.h>

#include "sites.h"
#include "stream/identity.h"

size_t site_index(const struct subject *subject, const struct stack *stack)
{
	for (size_t i = 1; subject->module && i < stack->nr_frames; i++)
		if (!strcmp(stack->frames[i].module ?: "", subject->module))
			return i;
	return 0;
}

static const struct frame *site_frame(const struct subject *subject, const struct stack *stack)
{
	size_t index = site_index(subject, stack) ?: 1;

	return index < stack->nr_frames && stack->frames[index].function ? &stack->frames[index] : NULL;
}

uint64_t site_identity(const struct subject *subject, const struct stack *stack)
{
	const struct frame *frame = site_frame(subject, stack);

	return frame ? identity_of_name(frame->offset, frame->function) : 0;
}

void site_add_lines(struct subject *subject, struct stack *stack)
{
	if (subject->wants_lines || subject->module)
		lines_annotate_module(subject->lines, &subject->builds, subject->host, stack,
				      subject->wants_lines ? NULL : subject->module);
	for (size_t i = 0; !subject->wants_lines && i < stack->nr_frames; i++)
		stack->frames[i].missed = NULL;
}

char *site_words(const struct subject *subject, const struct stack *stack)
{
	const struct frame *frame = site_frame(subject, stack);

	if (!frame)
		return xstrdup("an unknown place");
	/* What is inlined from a header, such as kzalloc(), is not the module's own. */
	for (size_t i = 0; i < frame->nr_inlined; i++)
		if (frame->inlined[i].file && !fnmatch("*.c", frame->inlined[i].file, 0))
			return xasprintf("%s (%s:%u)", frame->inlined[i].function, basename(frame->inlined[i].file),
					 frame->inlined[i].line);
	if (frame->file)
		return xasprintf("%s (%s:%u)", frame->function, basename(frame->file), frame->line);
	return xasprintf("%s+0x%x", frame->function, frame->offset);
}
