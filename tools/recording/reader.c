// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "blocks.h"
#include "lib/util.h"
#include "lines/builds.h"
#include "reader.h"
#include "stream/decoder.h"
#include "stream/sentinels.h"

struct reader {
	struct source source;
	struct decoder decoder;
	struct builds builds;
	struct prototype **prototypes;
	size_t nr_prototypes;
	struct prototype *pending;	/* for the next probe */
	struct parameter *parameter;	/* the last one of @pending */
	uint64_t tag;			/* of the next probe or stats */
	uint64_t calls;
	uint64_t lost;
	uint64_t recorded;		/* by the counters at the end */
	uint64_t unknown;		/* records of the module that this release cannot read */
	bool complete;
	struct blocks blocks;
};

static int malformed(const struct reader *reader, const char *reason)
{
	return fail("cannot read %s: %s, in the block at byte %" PRIu64, reader->blocks.name,
		    reason, reader->blocks.offset);
}

/* Strings that a note lacks are empty, so that a later format can add some. */
static void split_strings(const struct note *note, const char *strings[NOTE_STRINGS_MAX])
{
	const char *at = note->strings, *end = (const char *)note + note->rec.size;

	for (size_t i = 0; i < NOTE_STRINGS_MAX; i++) {
		const char *nul = memchr(at, 0, end - at);

		strings[i] = nul ? at : "";
		at = nul ? nul + 1 : end;
	}
}

static void take_host(struct host *host, uint64_t offset_ns, const char *const *strings)
{
	snprintf(host->name, sizeof(host->name), "%s", strings[0]);
	snprintf(host->release, sizeof(host->release), "%s", strings[1]);
	snprintf(host->machine, sizeof(host->machine), "%s", strings[2]);
	snprintf(host->boot_id, sizeof(host->boot_id), "%s", strings[3]);
	host->realtime_offset_ns = (int64_t)offset_ns;
}

static void take_prototype(struct reader *reader, uint64_t flags)
{
	reader->pending = xcalloc(1, sizeof(*reader->pending));
	reader->pending->more_args = flags & PROTOTYPE_MORE_ARGS;
	reader->pending->syscall = flags & PROTOTYPE_SYSCALL;
	reader->parameter = NULL;
	reader->prototypes = xgrow(reader->prototypes, reader->nr_prototypes,
				   sizeof(struct prototype *));
	reader->prototypes[reader->nr_prototypes++] = reader->pending;
}

static int take_parameter(struct reader *reader, uint64_t type, const char *const *strings)
{
	struct prototype *prototype = reader->pending;

	if (!prototype || prototype->nr_args == KS_MAX_ARGS)
		return malformed(reader, "a parameter that no prototype has room for");
	reader->parameter = reader->parameter ? &prototype->args[prototype->nr_args++] :
						&prototype->ret;
	reader->parameter->type = type <= KS_TYPE_LAST ? type : KS_TYPE_AUTO;
	reader->parameter->name = *strings[0] ? xstrdup(strings[0]) : NULL;
	reader->parameter->declared = *strings[1] ? xstrdup(strings[1]) : NULL;
	return 0;
}

static int take_member(struct reader *reader, uint64_t type, const char *name)
{
	struct prototype *prototype = reader->pending;

	if (!prototype)
		return malformed(reader, "a member without a prototype");
	prototype->members = xgrow(prototype->members, prototype->nr_members,
				   sizeof(*prototype->members));
	reader->parameter = &prototype->members[prototype->nr_members++];
	*reader->parameter = (struct parameter){ .name = xstrdup(name),
						 .type = type <= KS_TYPE_LAST ? type : KS_TYPE_AUTO };
	return 0;
}

static int take_enumerator(struct reader *reader, uint64_t value, const char *name)
{
	struct parameter *parameter = reader->parameter;

	if (!parameter)
		return malformed(reader, "an enumerator without a parameter");
	parameter->enumerators = xgrow(parameter->enumerators, parameter->nr_enumerators,
				       sizeof(*parameter->enumerators));
	parameter->enumerators[parameter->nr_enumerators++] =
		(struct enumerator){ xstrdup(name), value };
	return 0;
}

/* Returns 1 if the note is an event, else 0 or -1. */
static int take_note(struct reader *reader, const struct ks_rec *record, struct event *event)
{
	const struct note *note = (const struct note *)record;
	const char *strings[NOTE_STRINGS_MAX];

	if (record->type >= NOTE_UNKNOWN)
		return 0;
	if (record->size < sizeof(*note))
		return malformed(reader, "a note that is too short");
	split_strings(note, strings);
	switch (record->type) {
	case NOTE_HOST:
		take_host(&reader->source.host, note->number, strings);
		return 0;
	case NOTE_BUILD:
		builds_set(&reader->builds, strings[0], strings[1]);
		return 0;
	case NOTE_PROTOTYPE:
		take_prototype(reader, note->number);
		return 0;
	case NOTE_PARAMETER:
		return take_parameter(reader, note->number, strings);
	case NOTE_MEMBER:
		return take_member(reader, note->number, strings[0]);
	case NOTE_ENUMERATOR:
		return take_enumerator(reader, note->number, strings[0]);
	case NOTE_TAG:
		reader->tag = note->number;
		return 0;
	case NOTE_FACT:
		event->type = EVENT_FACT;
		event->record = NULL;
		event->fact = (struct fact){ strings[0], strings[1] };
		return 1;
	default:
		reader->complete = true;
		return 0;
	}
}

static void take_probe(struct reader *reader, struct probe *probe)
{
	struct prototype *prototype = reader->pending;

	/* The first release had no plain64, as its u64 was never an errno. */
	if (prototype && !reader->blocks.placed) {
		mark_sentinels(prototype, probe->function);
		if (probe->ret == KS_TYPE_U64 && prototype->ret.type == KS_TYPE_PLAIN64)
			probe->ret = KS_TYPE_PLAIN64;
	}
	probe->prototype = prototype;
	reader->pending = NULL;
	reader->parameter = NULL;
	probe->tag = (int)(uint32_t)reader->tag;
	reader->tag = 0;
}

static void take_stats(struct reader *reader, struct stats *stats)
{
	reader->recorded += stats->recorded;
	stats->tag = (int)(uint32_t)reader->tag;
	stats->from_glob = reader->tag & TAG_FROM_GLOB;
	reader->tag = 0;
}

static int take_record(struct reader *reader, const struct ks_rec *record, struct event *event)
{
	if (decoder_next(&reader->decoder, record, record->size, event) <= 0)
		return malformed(reader, reader->decoder.error);
	if (event->type == EVENT_CALL)
		reader->calls++;
	else if (event->type == EVENT_LOSS)
		reader->lost += event->loss->dropped + event->loss->overwritten;
	else if (event->type == EVENT_PROBE)
		take_probe(reader, event->probe);
	else if (event->type == EVENT_STATS)
		take_stats(reader, &event->stats);
	else if (event->type == EVENT_OTHER)
		reader->unknown++;
	return 1;
}

static int end_early(const struct reader *reader)
{
	const struct blocks *blocks = &reader->blocks;

	if (blocks->state == BLOCKS_FAILED)
		return -1;
	if (blocks->state == BLOCKS_DAMAGED)
		warning("%s is damaged in the block at byte %" PRIu64 ": read the %" PRIu64
			" call%s before it", blocks->name, blocks->offset, reader->calls,
			plural(reader->calls));
	else if (blocks->state == BLOCKS_MISPLACED)
		warning("%s is damaged: a block is missing or out of place at byte %" PRIu64
			": read the %" PRIu64 " call%s before it", blocks->name, blocks->offset,
			reader->calls, plural(reader->calls));
	else
		warning("%s was cut short, or is still being written: read its %" PRIu64
			" whole call%s", blocks->name, reader->calls, plural(reader->calls));
	if (reader->lost)
		warning("%s: by then %" PRIu64 " call%s had been lost to a full buffer",
			blocks->name, reader->lost, plural(reader->lost));
	return 0;
}

static void end_whole(const struct reader *reader)
{
	const struct blocks *blocks = &reader->blocks;

	if (!blocks->placed && reader->recorded > reader->calls)
		warning("%s lacks %" PRIu64 " of the calls that were recorded: unless it was made with --limit, a block is missing and they were not filtered but lost",
			blocks->name, reader->recorded - reader->calls);
	if (getc(blocks->file) != EOF)
		warning("%s goes on after the end of its recording, and the rest is ignored: give recordings as separate files",
			blocks->name);
}

static int reader_next(struct source *source, struct event *event)
{
	struct reader *reader = container_of(source, struct reader, source);

	while (!reader->complete) {
		const struct ks_rec *record = blocks_next(&reader->blocks);
		int ret;

		if (!record)
			break;
		if (record->type < KS_REC_FILE_BASE)
			return take_record(reader, record, event);
		ret = take_note(reader, record, event);
		if (ret)
			return ret;
	}
	if (reader->unknown)
		warning("%s has %" PRIu64 " record%s that only a newer kretstack can show",
			reader->blocks.name, reader->unknown, plural(reader->unknown));
	if (!reader->complete)
		return end_early(reader);
	end_whole(reader);
	return 0;
}

static int read_host(struct reader *reader)
{
	const struct ks_rec *record = blocks_next(&reader->blocks);

	/* A file that ends this early is an empty recording, and reader_next() says so. */
	if (!record)
		return reader->blocks.state == BLOCKS_FAILED ? -1 : 0;
	if (record->type != NOTE_HOST)
		return malformed(reader, "it does not start with its host");
	return take_note(reader, record, &(struct event){});
}

struct source *reader_open(FILE *file, const char *name)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));

	reader->source.next = reader_next;
	reader->source.builds = &reader->builds;
	reader->blocks.file = file;
	reader->blocks.name = name;
	if (!blocks_begin(&reader->blocks) && !read_host(reader))
		return &reader->source;
	reader_close(&reader->source);
	return NULL;
}

void reader_close(struct source *source)
{
	struct reader *reader = container_of(source, struct reader, source);

	decoder_free(&reader->decoder);
	for (size_t i = 0; i < reader->nr_prototypes; i++)
		prototype_free(reader->prototypes[i]);
	free(reader->prototypes);
	builds_free(&reader->builds);
	fclose(reader->blocks.file);
	free(reader);
}
