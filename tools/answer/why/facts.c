// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "facts.h"
#include "format/print.h"
#include "lib/memory.h"

#define MAX_STATEMENTS	256	/* of one explanation */
#define MAX_DEPTH	16
#define MAX_OBSTACLES	16	/* of one failure */
#define MAX_SIZE	(16 * MEGABYTE)
/* Two names, three functions, their modules and the text must fit in a fact of 4095 bytes. */
#define MAX_TEXT	1000
#define MAX_NAME	500
#define MAX_MODULE	64

/* The fact that ends a list of statements, and that list. */
struct entry {
	char *text;
	struct strings statements;
};

static size_t index_of(const struct failure *failure, const struct node *node)
{
	return node - failure->cause.tree->nodes;
}

/* What is too long, or has a line's end in it, is cut and says so. */
static void put_string(FILE *file, const char *string, size_t most, char after)
{
	size_t length = string ? strcspn(string, "\n") : 0;

	if (length > most)
		length = most;
	if (string)
		fprintf(file, "%.*s%s", (int)length, string, string[length] ? "..." : "");
	putc(after, file);
}

static void put_side(FILE *file, const struct side *side)
{
	fprintf(file, "%x %" PRIx64 " ", side->form, side->bits);
	put_string(file, side->name, MAX_NAME, '\n');
}

static void put_place(FILE *file, const struct stack *place)
{
	const struct frame *frame = place ? place->frames : NULL;

	if (frame) {
		fprintf(file, "%" PRIx64 " %x %x ", frame->address, frame->offset, frame->size);
		put_string(file, frame->module, MAX_MODULE, ' ');
	}
	put_string(file, frame ? frame->function : NULL, MAX_NAME, '\n');
}

static void save_statement(struct source *source, size_t candidate, const struct statement *statement)
{
	struct rendering text = {};
	FILE *file = rendering_open(&text);

	fprintf(file, "%zx %x %s %s\n", candidate, statement->depth, rerun_names[statement->kind],
		statement->op);
	put_string(file, statement->text, MAX_TEXT, '\n');
	put_side(file, &statement->left);
	put_side(file, &statement->right);
	put_place(file, statement->place);
	put_place(file, statement->joined_at);
	put_place(file, statement->came_from);
	putc('\0', file);
	rendering_close(file);
	source_fact(source, "statement", text.bytes);
	free(text.bytes);
}

static size_t count_statements(const struct explanation *explanation, unsigned int depth)
{
	size_t count = 0;

	for (size_t i = 0; i < explanation->nr_candidates; i++)
		for (size_t j = 0; j < explanation->candidates[i].count; j++)
			count += explanation->candidates[i].statements[j].depth <= depth;
	return count;
}

/* If there are too many, the deepest are left out. Returns how many were saved. */
static size_t save_statements(struct source *source, const struct explanation *explanation)
{
	unsigned int depth = MAX_DEPTH;

	while (depth && count_statements(explanation, depth) > MAX_STATEMENTS)
		depth--;
	for (size_t i = 0; i < explanation->nr_candidates; i++)
		for (size_t j = 0; j < explanation->candidates[i].count; j++)
			if (explanation->candidates[i].statements[j].depth <= depth)
				save_statement(source, i, &explanation->candidates[i].statements[j]);
	return count_statements(explanation, depth);
}

/* The statements come first, so that a file which is cut among them gives none. */
void facts_save_explanation(struct source *source, const struct failure *failure)
{
	size_t count = save_statements(source, &failure->explanation);
	char *text = xasprintf("%" PRIx64 " %zx %zx", failure->cause.tree->id,
			       index_of(failure, failure->cause.origin), count);

	source_fact(source, "explanation", text);
	free(text);
}

void facts_save_obstacles(struct source *source, const struct failure *failure)
{
	for (size_t i = 0; i < failure->obstacles.count; i++) {
		const struct obstacle *obstacle = &failure->obstacles.items[i];
		char *text = xasprintf("%" PRIx64 " %zx %s\n%s\n%s", failure->tree->id,
				       index_of(failure, failure->cause.failed), obstacle_kinds[obstacle->kind],
				       obstacle->name, obstacle->text);

		source_fact(source, "obstacle", text);
		free(text);
	}
}

/* A node that may be missing is counted from 1. */
static size_t number_of(const struct failure *failure, const struct node *node)
{
	return node ? index_of(failure, node) + 1 : 0;
}

void facts_save_second_run(struct source *source, const struct failure *failure,
			   const struct second_run *second)
{
	size_t count = save_statements(source, &second->explanation);
	char *text = xasprintf("%" PRIx64 " %zx %zx %s %x %zx %zx %x %x", failure->tree->id,
			       index_of(failure, failure->cause.failed), count,
			       rerun_names[second->result], second->other_outcome,
			       number_of(failure, second->origin), number_of(failure, second->reader),
			       second->settled, second->other_arguments);

	source_fact(source, "rerun", text);
	free(text);
}

/* Reads the fields of a fact one by one. After a fault it gives zeroes and empty strings. */
struct fields {
	char *rest;
	bool malformed;
};

static const char *take_string(struct fields *fields, const char *ends)
{
	const char *field = strsep(&fields->rest, ends);

	fields->malformed |= !field;
	return field ?: "";
}

static uint64_t take_number(struct fields *fields, uint64_t most)
{
	const char *field = take_string(fields, " ");
	char *end;
	uint64_t number = strtoull(field, &end, 16);

	if (*field && !*end && number <= most)
		return number;
	fields->malformed = true;
	return 0;
}

/* Gives the index of one of the first @count of rerun_names. */
static unsigned int take_result(struct fields *fields, unsigned int count)
{
	const char *name = take_string(fields, " ");

	for (unsigned int i = 0; i < count; i++)
		if (!strcmp(name, rerun_names[i]))
			return i;
	fields->malformed = true;
	return 0;
}

static char *take_line(struct fields *fields)
{
	const char *line = take_string(fields, "\n");

	return *line ? xstrdup(line) : NULL;
}

static void take_side(struct fields *fields, struct side *side)
{
	side->form = take_number(fields, KS_FORM_POINTER);
	side->bits = take_number(fields, UINT64_MAX);
	side->name = take_line(fields);
}

static struct stack *take_place(struct fields *fields)
{
	struct stack *model, *place;
	const char *name;

	if (fields->rest && *fields->rest == '\n') {
		fields->rest++;
		return NULL;
	}
	model = xcalloc(1, sizeof(*model) + sizeof(struct frame));
	model->nr_frames = 1;
	model->frames->exact = true;
	model->frames->address = take_number(fields, UINT64_MAX);
	model->frames->offset = take_number(fields, UINT32_MAX);
	model->frames->size = take_number(fields, UINT32_MAX);
	name = take_string(fields, " ");
	model->frames->module = *name ? name : NULL;
	name = take_string(fields, "\n");
	model->frames->function = *name ? name : NULL;
	place = stack_copy(model);
	free(model);
	return place;
}

/* Candidates come in order, and a statement is at most one deeper than the one before it. */
static void take_statement(struct fields *fields, struct explanation *explanation)
{
	size_t candidate = take_number(fields, min_u64(explanation->nr_candidates, MAX_CANDIDATES - 1));
	struct account *account = &explanation->candidates[candidate];
	unsigned int deepest = account->count ? account->statements[account->count - 1].depth + 1 : 0;
	struct statement *statement;
	const char *op;

	explanation->nr_candidates += candidate == explanation->nr_candidates;
	account->statements = xgrow(account->statements, account->count, sizeof(*statement));
	statement = &account->statements[account->count++];
	*statement = (struct statement){ .depth = take_number(fields, min_u64(deepest, MAX_DEPTH)) };
	statement->kind = take_result(fields, RERUN_LOST);
	op = take_string(fields, "\n");
	if (strlen(op) < sizeof(statement->op))
		memcpy(statement->op, op, strlen(op));
	else
		fields->malformed = true;
	statement->text = take_line(fields);
	take_side(fields, &statement->left);
	take_side(fields, &statement->right);
	statement->place = take_place(fields);
	statement->joined_at = take_place(fields);
	statement->came_from = take_place(fields);
	fields->malformed |= !statement->place || !statement->joined_at != !statement->came_from;
}

static bool parse_statements(const struct strings *statements, struct explanation *explanation)
{
	bool malformed = false;

	*explanation = (struct explanation){};
	for (size_t i = 0; i < statements->count && !malformed; i++) {
		char *text = xstrdup(statements->items[i]);
		struct fields fields = { text, false };

		take_statement(&fields, explanation);
		malformed = fields.malformed;
		free(text);
	}
	if (malformed)
		explanation_clear(explanation);
	return !malformed;
}

static uint64_t key_of(uint64_t tree_id, uint64_t index)
{
	return map_mix(map_mix(0, tree_id), index);
}

static void entry_free(void *value)
{
	struct entry *entry = value;

	if (!entry)
		return;
	strings_free(&entry->statements);
	free(entry->text);
	free(entry);
}

static void add_entry(struct facts *facts, struct map *entries, const char *text)
{
	char *copy = xstrdup(text);
	struct fields fields = { copy, false };
	uint64_t tree_id = take_number(&fields, UINT64_MAX);
	uint64_t index = take_number(&fields, UINT32_MAX);
	uint64_t count = take_number(&fields, MAX_STATEMENTS);
	struct entry entry = { xstrdup(fields.rest ?: ""), facts->statements };
	struct entry *unused = xmemdup(&entry, sizeof(entry));

	if (!fields.malformed && count == entry.statements.count)
		unused = map_put(entries, key_of(tree_id, index), unused);
	entry_free(unused);
	facts->statements = (struct strings){};
	free(copy);
}

static void obstacles_release(void *obstacles)
{
	obstacles_free(obstacles);
	free(obstacles);
}

static void add_obstacle(struct facts *facts, const char *text)
{
	char *copy = xstrdup(text);
	struct fields fields = { copy, false };
	uint64_t tree_id = take_number(&fields, UINT64_MAX);
	uint64_t key = key_of(tree_id, take_number(&fields, UINT32_MAX));
	const char *kind = take_string(&fields, "\n"), *name = take_string(&fields, "\n");
	const char *words = take_string(&fields, "\n");
	struct obstacles *obstacles = map_get(&facts->obstacles, key);

	if (!obstacles) {
		obstacles = xcalloc(1, sizeof(*obstacles));
		map_put(&facts->obstacles, key, obstacles);
	}
	for (enum obstacle_kind i = 0; i < NR_OBSTACLE_KINDS; i++)
		if (!fields.malformed && obstacles->count < MAX_OBSTACLES && !strcmp(kind, obstacle_kinds[i]))
			obstacles_add(obstacles, i, name, "%s", words);
	free(copy);
}

void facts_add(struct facts *facts, const struct fact *fact)
{
	if (facts->size > MAX_SIZE)
		return;
	if (!strcmp(fact->key, "explanation"))
		add_entry(facts, &facts->explanations, fact->text);
	else if (!strcmp(fact->key, "rerun"))
		add_entry(facts, &facts->second_runs, fact->text);
	else if (!strcmp(fact->key, "obstacle"))
		add_obstacle(facts, fact->text);
	else if (!strcmp(fact->key, "statement") && facts->statements.count <= MAX_STATEMENTS)
		strings_add(&facts->statements, fact->text);
	else
		return;
	facts->size += sizeof(struct entry) + strlen(fact->text);
}

bool facts_get_explanation(const struct facts *facts, const struct failure *failure,
			   struct explanation *explanation)
{
	uint64_t key = key_of(failure->cause.tree->id, index_of(failure, failure->cause.origin));
	const struct entry *entry = map_get(&facts->explanations, key);

	return entry && parse_statements(&entry->statements, explanation);
}

static const struct node *take_call(struct fields *fields, const struct tree *tree)
{
	size_t number = take_number(fields, tree->nr_nodes);

	if (!number)
		return NULL;
	fields->malformed |= !node_is_call(&tree->nodes[number - 1]);
	return &tree->nodes[number - 1];
}

bool facts_get_second_run(const struct facts *facts, const struct failure *failure,
			  struct second_run *second)
{
	const struct cause *cause = &failure->cause;
	uint64_t key = key_of(failure->tree->id, index_of(failure, cause->failed));
	const struct entry *entry = map_get(&facts->second_runs, key);
	struct fields fields = {};
	char *text;

	if (!entry)
		return false;
	text = xstrdup(entry->text);
	fields.rest = text;
	*second = (struct second_run){ .result = take_result(&fields, NR_RERUN_RESULTS) };
	second->other_outcome = (int32_t)take_number(&fields, KS_OUTCOME_NULL);
	second->origin = take_call(&fields, cause->tree);
	second->reader = take_call(&fields, cause->tree);
	second->settled = take_number(&fields, true);
	second->other_arguments = take_number(&fields, true);
	free(text);

	/* An errno that began outside the failed call can only have come through memory. */
	if (second->settled && second->origin != cause->origin &&
	    !node_contains(second->reader ? tree_root(cause->tree) : cause->failed, second->origin))
		return false;
	return !fields.malformed && parse_statements(&entry->statements, &second->explanation);
}

void facts_get_obstacles(const struct facts *facts, struct failure *failure)
{
	uint64_t key = key_of(failure->tree->id, index_of(failure, failure->cause.failed));
	struct obstacles all = obstacles_joined(&failure->obstacles, map_get(&facts->obstacles, key));

	obstacles_free(&failure->obstacles);
	failure->obstacles = all;
}

void facts_free(struct facts *facts)
{
	map_free(&facts->obstacles, obstacles_release);
	strings_free(&facts->statements);
	map_free(&facts->explanations, entry_free);
	map_free(&facts->second_runs, entry_free);
}
