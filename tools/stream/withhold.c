// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "cursor.h"
#include "identity.h"
#include "withhold.h"

/* Past this many the strings are forgotten, and those that were withheld stay so. */
#define MAX_STRINGS	16384
#define WITHHELD	(KS_STRING_WITHHELD | KS_STRING_FAULT)

struct string {
	uint32_t id;			/* 0 if it may be shown */
	char text[];
};

static struct ks_rec_string *head_of(const struct argument *argument)
{
	return container_of(argument->bytes, struct ks_rec_string, bytes);
}

/* As whole words only, or a key that the kernel parses in small pieces would show in part. */
static bool is_public(const struct withholder *withholder, const char *text)
{
	const char *all = withholder->public_text;
	size_t length = strlen(text);

	for (const char *at = all; at && (at = strstr(at, text)); at++)
		if ((at == all || !isalnum((unsigned char)at[-1])) &&
		    !isalnum((unsigned char)at[length]))
			return true;
	return false;
}

static void reveal(const struct withholder *withholder, struct string *string)
{
	char *fact = xasprintf("%u %s", string->id, string->text);

	withholder->reveal(withholder->owner, fact);
	string->id = 0;
	free(fact);
}

/* Returns the number under which @argument is to be withheld, or 0. */
static uint32_t judge(struct withholder *withholder, const struct argument *argument, bool allowed)
{
	size_t length = argument->length;
	struct string *string;
	uint64_t hash = 0;

	for (size_t i = 0; i < length; i++)
		hash = identity_add(hash, argument->bytes[i]);
	string = map_get(&withholder->strings, hash);
	if (string && strlen(string->text) == length && !memcmp(string->text, argument->bytes, length)) {
		if (allowed && string->id)
			reveal(withholder, string);
		return string->id;
	}

	if (withholder->strings.count == MAX_STRINGS)
		map_free(&withholder->strings, free);
	string = xcalloc(1, sizeof(*string) + length + 1);
	memcpy(string->text, argument->bytes, length);
	if (!allowed && !is_public(withholder, string->text))
		string->id = ++withholder->last_id;
	free(map_put(&withholder->strings, hash, string));
	return string->id;
}

/* Inside the kernel a "char *name" may be a buffer, which still holds whatever was there before. */
static bool is_declared_name(const struct probe *probe, unsigned int index)
{
	const struct parameter *parameter = probe_parameter(probe, index);

	return parameter && parameter->name && parameter->declared &&
	       (probe->syscall || !strncmp(parameter->declared, "const ", strlen("const "))) &&
	       !fnmatch("*@(name|path)", parameter->name, FNM_EXTMATCH);
}

static bool has_text(const struct argument *argument)
{
	return argument->bytes && argument->length && !argument->fault;
}

/* A string of any length has room for the number, as it is padded to 4 bytes. */
static void withhold(struct ks_rec_string *string, uint32_t id)
{
	memset(string->bytes, 0, string->length);
	memcpy(string->bytes, &id, sizeof(id));
	string->flags |= WITHHELD;
}

static void edit_arguments(struct withholder *withholder, const struct probe *probe,
			   struct cursor cursor)
{
	struct argument args[KS_MAX_ARGS], field;
	struct bytes fields;

	if (!probe || take_args(&cursor, probe, args, &fields))
		return;

	/* The user has asked for these, or they are the names in a dentry, a device and the like. */
	cursor = (struct cursor){ fields.start, fields.start + fields.size };
	for (unsigned int i = 0; i < probe->nr_fields && take_text(&cursor, &field); i++)
		if (probe->fields[i].type == KS_TYPE_STR && has_text(&field))
			judge(withholder, &field, true);

	for (unsigned int i = 0; i < probe->nr_args; i++) {
		uint32_t id;

		if (!has_text(&args[i]))
			continue;
		id = judge(withholder, &args[i], head_of(&args[i])->flags & KS_STRING_CONSTANT ||
						 is_declared_name(probe, i));
		if (id)
			withhold(head_of(&args[i]), id);
	}
}

/* A function without a result leaves in that register whatever it last worked on. */
static void edit_result(const struct probe *probe, __u64 *value)
{
	if (probe && probe->ret == KS_TYPE_VOID)
		*value = 0;
}

static void edit_tree(struct withholder *withholder, const struct map *probes, struct ks_rec *record)
{
	struct cursor cursor = cursor_at(record, sizeof(struct ks_rec_tree));
	struct ks_rec_node *node;

	while ((node = (void *)take(&cursor, sizeof(*node))) && node->size >= sizeof(*node) &&
	       take(&cursor, node->size - sizeof(*node))) {
		const struct probe *probe = map_get(probes, node->probe);

		if (node->kind != KS_NODE_CALL)
			continue;
		edit_arguments(withholder, probe, (struct cursor){ (char *)(node + 1), cursor.at });
		edit_result(probe, &node->value);
	}
}

void withholder_edit(struct withholder *withholder, const struct map *probes, struct ks_rec *record)
{
	struct ks_rec_inflight *open = (void *)record;
	struct ks_rec_call *call = (void *)record;
	size_t nesting = record->flags & KS_CALL_NESTING ? sizeof(struct ks_rec_nesting) : 0;

	if (record->type == KS_REC_TREE) {
		edit_tree(withholder, probes, record);
	} else if (record->type == KS_REC_CALL && record->size >= sizeof(*call)) {
		edit_arguments(withholder, map_get(probes, call->probe),
			       cursor_at(call, sizeof(*call) + nesting));
		edit_result(map_get(probes, call->probe), &call->value);
	} else if (record->type == KS_REC_INFLIGHT && record->size >= sizeof(*open)) {
		edit_arguments(withholder, map_get(probes, open->probe), cursor_at(open, sizeof(*open)));
	}
}

void withholder_publish(struct withholder *withholder, const char *text)
{
	free(withholder->public_text);
	withholder->public_text = xstrdup(text);
	for (size_t i = 0; i < withholder->strings.capacity; i++) {
		struct string *string = withholder->strings.slots[i].value;

		if (string && string->id && is_public(withholder, string->text))
			reveal(withholder, string);
	}
}

void withholder_free(struct withholder *withholder)
{
	map_free(&withholder->strings, free);
	free(withholder->public_text);
}

void revealed_add(struct map *revealed, const char *fact)
{
	char *text;
	uint64_t id = strtoul(fact, &text, 10);

	if (*text != ' ' || strlen(text + 1) > KS_STRING_MAX)
		return;
	if (revealed->count == MAX_STRINGS)
		map_free(revealed, free);
	free(map_put(revealed, id, xstrdup(text + 1)));
}

static void reveal_argument(const struct argument *argument, const struct map *revealed)
{
	const char *text = argument->withheld ? map_get(revealed, argument->withheld) : NULL;
	struct ks_rec_string *string;

	if (!text || strlen(text) != argument->length)
		return;
	string = head_of(argument);
	memset(string->bytes, 0, sizeof(argument->withheld));
	memcpy(string->bytes, text, string->length);
	string->flags &= ~WITHHELD;
}

void tree_reveal(struct tree *tree, const struct map *revealed)
{
	struct call call;

	for (size_t at = 0; revealed->count && at < tree->nr_nodes; at++) {
		if (!node_is_call(&tree->nodes[at]))
			continue;
		node_call(tree, &tree->nodes[at], &call);
		for (unsigned int i = 0; i < call.probe->nr_args; i++)
			reveal_argument(&call.args[i], revealed);
	}
}
