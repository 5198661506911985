// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "names.h"

/* A word at a time. The last word may overlap the one before. */
uint64_t names_hash(const char *bytes, size_t length)
{
	uint64_t hash = length, word = 0;

	if (length < sizeof(word)) {
		for (size_t at = 0; at < length; at++)
			word = word << 8 | (unsigned char)bytes[at];
		return map_mix(hash, word << 8);
	}
	for (size_t at = 0; at + sizeof(word) < length; at += sizeof(word)) {
		memcpy(&word, bytes + at, sizeof(word));
		hash = map_mix(hash, word);
	}
	memcpy(&word, bytes + length - sizeof(word), sizeof(word));
	return map_mix(hash, word);
}

/* Leaves in @key where the name is, or else where it belongs. */
static char *find(const struct names *names, const char *bytes, size_t length, uint64_t *key)
{
	char *name;

	for (*key = names_hash(bytes, length); (name = map_get(&names->by_hash, *key)); ++*key)
		if (!strncmp(name, bytes, length) && !name[length])
			break;
	return name;
}

const char *names_intern_part(struct names *names, const char *bytes, size_t length)
{
	uint64_t key;
	char *name = find(names, bytes, length, &key);

	if (!name) {
		name = arena_part(&names->texts, bytes, length);
		map_put(&names->by_hash, key, name);
	}
	return name;
}

const char *names_intern(struct names *names, const char *string)
{
	return string ? names_intern_part(names, string, strlen(string)) : NULL;
}

bool names_have(const struct names *names, const char *string)
{
	uint64_t key;

	return find(names, string, strlen(string), &key);
}

void names_free(struct names *names)
{
	map_free(&names->by_hash, NULL);
	arena_free(&names->texts);
}
