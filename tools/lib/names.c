// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "names.h"
#include "util.h"

const char *names_intern_part(struct names *names, const char *bytes, size_t length)
{
	uint64_t hash = length;
	char *name;

	for (size_t at = 0; at < length; at += sizeof(hash)) {
		uint64_t word = 0;

		memcpy(&word, bytes + at, min_u64(length - at, sizeof(word)));
		hash = map_mix(hash, word);
	}
	for (; (name = map_get(&names->by_hash, hash)); hash++)
		if (!strncmp(name, bytes, length) && !name[length])
			return name;
	name = xstrndup(bytes, length);
	map_put(&names->by_hash, hash, name);
	return name;
}

const char *names_intern(struct names *names, const char *string)
{
	return string ? names_intern_part(names, string, strlen(string)) : NULL;
}

void names_free(struct names *names)
{
	map_free(&names->by_hash, free);
}
