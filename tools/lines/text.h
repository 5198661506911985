/* SPDX-License-Identifier: GPL-2.0 */
/* The text of a source line, only ever from a file that can be tied to the code that runs. */
#ifndef KRETSTACK_LINES_TEXT_H
#define KRETSTACK_LINES_TEXT_H

#include "stream/model.h"

struct text_search {
	const char *directory;		/* of --source, or NULL */
	const char *release;		/* the kernel's, as uname has it */
	const char *version;		/* of the source that it was built from, such as 6.1.170 */
};

/*
 * @line is @frame's own or one that was inlined there. Returns its text, or NULL with the
 * @reason, which is NULL too if there is no such file. Both are to be freed.
 */
char *text_of_line(const struct text_search *search, const struct frame *frame,
		   const struct inlined *line, char **reason);

#endif
