// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "loads.h"

int loads_ask(struct loads *loads, struct channel *channel)
{
	struct event event;
	int result;

	if (channel_send(channel, "dump modules"))
		return -1;
	while ((result = channel_answer(channel, &event)) > 0)
		loads_take(loads, event.record);
	return result;
}

const struct load *loads_take(struct loads *loads, const struct ks_rec *record)
{
	const struct ks_rec_text *text = (const void *)record;

	if (!record || record->type != KS_REC_TEXT || record->size <= sizeof(*text))
		return NULL;

	loads->items = xgrow(loads->items, loads->count, sizeof(*loads->items));
	loads->items[loads->count] = (struct load){
		.name = xstrndup(text->strings, record->size - sizeof(*text)),
		.start = { [TEXT_CORE] = text->core, [TEXT_INIT] = text->init },
		.size = { [TEXT_CORE] = text->core_size, [TEXT_INIT] = text->init_size },
	};
	return &loads->items[loads->count++];
}

const struct load *loads_find(const struct loads *loads, uint64_t address, enum text_part *part)
{
	for (size_t i = loads->count; i--;)
		for (*part = 0; *part < NR_TEXT_PARTS; ++*part)
			if (address - loads->items[i].start[*part] < loads->items[i].size[*part])
				return &loads->items[i];
	return NULL;
}

void loads_free(struct loads *loads)
{
	for (size_t i = 0; i < loads->count; i++)
		free(loads->items[i].name);
	free(loads->items);
	*loads = (struct loads){};
}
