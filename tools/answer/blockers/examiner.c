// SPDX-License-Identifier: GPL-2.0
#include "examiner.h"
#include "explain/dictionary.h"

/* Each may take a walk of all tasks, or of all open files. */
#define EXAMINED_MOST 64

void examiner_print(struct examiner *examiner, struct output *out, const struct task *task)
{
	struct blockers blockers = {};

	if (!examiner || examiner->examined.count == EXAMINED_MOST || map_put(&examiner->examined, task->tid, examiner))
		return;
	blockers_find(&blockers, &(struct inquest){ .objects = &examiner->objects }, task);
	for (size_t i = 0; i < blockers.count; i++) {
		if (!examiner->dictionary)
			examiner->dictionary = dictionary_open(&(struct dictionary_settings){});
		blocker_name_lock(&blockers.items[i], examiner->dictionary);
	}
	if (out->settings.format == &format_json)
		blockers_print_json(out->file, &blockers);
	else
		blockers_print_text(out, &blockers);
	blockers_free(&blockers);
}

void examiner_free(struct examiner *examiner)
{
	objects_free(&examiner->objects);
	dictionary_close(examiner->dictionary);
	map_free(&examiner->examined, NULL);
}
