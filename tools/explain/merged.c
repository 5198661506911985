// SPDX-License-Identifier: GPL-2.0
#include "explanation.h"

bool statement_may_be_merged(const struct statement *statement)
{
	const struct frame *from = statement->came_from ? statement->came_from->frames : NULL;

	return from && from->file && statement->place->frames->file &&
	       from->line > statement->place->frames->line;
}
