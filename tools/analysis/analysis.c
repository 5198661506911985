// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis.h"

void analysis_forget(struct analysis *analysis)
{
	code_forget(&analysis->code);
	map_free(&analysis->summaries, free);
	map_free(&analysis->usages, NULL);
}

void analysis_free(struct analysis *analysis)
{
	analysis_forget(analysis);
	code_free(&analysis->code);
}
