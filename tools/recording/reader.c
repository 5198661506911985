// SPDX-License-Identifier: GPL-2.0
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "blocks.h"
#include "lib/util.h"
#include "lines/builds.h"
#include "reader.h"
#include "stream/decoder.h"
#include "stream/flaws.h"
#include "stream/sentinels.h"
#include "text_size.h"

/* BTF counts an enum's values in 16 bits. */
#define ENUMERATORS_MOST	UINT16_MAX
#define MEMBERS_MOST		1024

struct reader {
	struct source source;
	struct decoder decoder;
	struct builds builds;
	struct prototype **prototypes;
	size_t nr_prototypes;
	struct names names;		/* in the prototypes */
	struct prototype *pending;	/* for the next probe */
	struct parameter *parameter;	/* the last one of @pending */
	uint64_t tag;			/* of the next probe or stats */
	uint64_t calls;
	uint64_t lost;
	uint64_t recorded;		/* by the counters at the end */
	uint64_t unknown;		/* records of the module that this release cannot read */
	bool complete;
	bool ended;			/* only @flaws are left to give, and then @result */
	int result;
	struct flaws flaws;
	size_t flaws_given;
	struct allowance *allowance;
	uint64_t charged_offset;
	struct text_sizes text_sizes;
	struct blocks blocks;
};

/* Returns its message. */
PRINTF_LIKE(3, 4)
static const char *add_flaw(struct reader *reader, const char *reason, const char *format, ...)
{
	struct flaw flaw = { .reason = reason, .file = (char *)reader->blocks.name,
			     .host = reader->source.host, .calls = reader->calls,
			     .lost = reader->lost };
	va_list args;

	va_start(args, format);
	flaw.message = xvasprintf(format, args);
	va_end(args);
	flaws_add(&reader->flaws, &flaw);
	free(flaw.message);
	return reader->flaws.items[reader->flaws.count - 1].message;
}

#define warn_of_flaw(...) warning("%s", add_flaw(__VA_ARGS__))

static int malformed(struct reader *reader, const char *reason)
{
	return fail("%s", add_flaw(reader, "refused", "cannot read %s: %s, in the block at byte %" PRIu64,
				   reader->blocks.name, reason, reader->blocks.offset));
}

static int check_allowance(struct reader *reader)
{
	struct allowance *allowance = reader->allowance;
	const char *where;
	char *excess;

	allowance->stored += reader->blocks.next_offset - reader->charged_offset;
	reader->charged_offset = reader->blocks.next_offset;
	excess = allowance_check(allowance);
	if (!excess)
		return 0;
	where = reader->decoder.trees.count ? ", inside a tree that has not ended" : "";
	fail("%s", add_flaw(reader, "refused", "cannot read %s past byte %" PRIu64 "%s: %s",
			    reader->blocks.name, reader->blocks.offset, where, excess));
	free(excess);
	return -1;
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

static int take_prototype(struct reader *reader, uint64_t flags)
{
	if (reader->pending)
		return malformed(reader, "a prototype without a probe");
	reader->pending = xcalloc(1, sizeof(*reader->pending));
	reader->pending->more_args = flags & PROTOTYPE_MORE_ARGS;
	reader->pending->syscall = flags & PROTOTYPE_SYSCALL;
	reader->parameter = NULL;
	reader->prototypes = xgrow(reader->prototypes, reader->nr_prototypes,
				   sizeof(struct prototype *));
	reader->prototypes[reader->nr_prototypes++] = reader->pending;
	return 0;
}

static int take_parameter(struct reader *reader, uint64_t type, const char *const *strings)
{
	struct prototype *prototype = reader->pending;

	if (!prototype || prototype->nr_args == KS_MAX_ARGS)
		return malformed(reader, "a parameter that no prototype has room for");
	reader->parameter = reader->parameter ? &prototype->args[prototype->nr_args++] :
						&prototype->ret;
	reader->parameter->aggregate = type & PARAMETER_AGGREGATE;
	type &= ~PARAMETER_AGGREGATE;
	reader->parameter->type = type <= KS_TYPE_LAST ? type : KS_TYPE_AUTO;
	reader->parameter->name = *strings[0] ? names_intern(&reader->names, strings[0]) : NULL;
	reader->parameter->declared = *strings[1] ? names_intern(&reader->names, strings[1]) : NULL;
	return 0;
}

static int take_member(struct reader *reader, uint64_t type, const char *name)
{
	struct prototype *prototype = reader->pending;

	if (!prototype)
		return malformed(reader, "a member without a prototype");
	if (prototype->nr_members == MEMBERS_MOST)
		return malformed(reader, "a prototype with more members than a probe can save");
	prototype->members = xgrow(prototype->members, prototype->nr_members,
				   sizeof(*prototype->members));
	reader->parameter = &prototype->members[prototype->nr_members++];
	*reader->parameter = (struct parameter){ .name = names_intern(&reader->names, name),
						 .type = type <= KS_TYPE_LAST ? type : KS_TYPE_AUTO };
	return 0;
}

static int take_enumerator(struct reader *reader, uint64_t value, const char *name)
{
	struct parameter *parameter = reader->parameter;

	if (!parameter)
		return malformed(reader, "an enumerator without a parameter");
	if (parameter->nr_enumerators == ENUMERATORS_MOST)
		return malformed(reader, "an enum with more values than BTF can describe");
	parameter->enumerators = xgrow(parameter->enumerators, parameter->nr_enumerators,
				       sizeof(*parameter->enumerators));
	parameter->enumerators[parameter->nr_enumerators++] =
		(struct enumerator){ names_intern(&reader->names, name), value };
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
		return take_prototype(reader, note->number);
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
	reader->allowance->text += text_size_of(&reader->text_sizes, event);
	/* One tree can be too much to print. */
	if (event->type == EVENT_CALL && event->call.tree && check_allowance(reader))
		return -1;
	return 1;
}

static int end_early(struct reader *reader)
{
	const struct blocks *blocks = &reader->blocks;

	if (blocks->state == BLOCKS_FAILED) {
		add_flaw(reader, "refused", "%s could not be read to its end", blocks->name);
		return -1;
	}
	if (blocks->state == BLOCKS_DAMAGED)
		warn_of_flaw(reader, "damaged",
			     "%s is damaged in the block at byte %" PRIu64 ": read the %" PRIu64
			     " call%s before it", blocks->name, blocks->offset, reader->calls,
			     plural(reader->calls));
	else if (blocks->state == BLOCKS_MISPLACED)
		warn_of_flaw(reader, "damaged",
			     "%s is damaged: a block is missing or out of place at byte %" PRIu64
			     ": read the %" PRIu64 " call%s before it", blocks->name, blocks->offset,
			     reader->calls, plural(reader->calls));
	else
		warn_of_flaw(reader, "cut",
			     "%s was cut short, or is still being written: read its %" PRIu64
			     " whole call%s", blocks->name, reader->calls, plural(reader->calls));
	if (reader->lost)
		warning("%s: by then %" PRIu64 " call%s had been lost to a full buffer",
			blocks->name, reader->lost, plural(reader->lost));
	return 0;
}

static void end_whole(struct reader *reader)
{
	const struct blocks *blocks = &reader->blocks;

	if (!blocks->placed && reader->recorded > reader->calls)
		warn_of_flaw(reader, "lacks_calls",
			     "%s lacks %" PRIu64 " of the calls that were recorded: unless it was made with --limit, a block is missing and they were not filtered but lost",
			     blocks->name, reader->recorded - reader->calls);
	if (getc(blocks->file) != EOF)
		warn_of_flaw(reader, "goes_on",
			     "%s goes on after the end of its recording, and the rest is ignored: give recordings as separate files",
			     blocks->name);
}

static int read_event(struct reader *reader, struct event *event)
{
	while (!reader->complete) {
		const struct ks_rec *record = blocks_next(&reader->blocks);
		int ret;

		if (check_allowance(reader))
			return -1;
		if (!record)
			break;
		reader->allowance->unpacked += record->size;
		if (record->type < KS_REC_FILE_BASE)
			return take_record(reader, record, event);
		ret = take_note(reader, record, event);
		if (ret)
			return ret;
	}
	if (reader->unknown)
		warn_of_flaw(reader, "newer",
			     "%s has %" PRIu64 " record%s that only a newer kretstack can show",
			     reader->blocks.name, reader->unknown, plural(reader->unknown));
	if (!reader->complete)
		return end_early(reader);
	end_whole(reader);
	return 0;
}

static int reader_next(struct source *source, struct event *event)
{
	struct reader *reader = container_of(source, struct reader, source);

	if (!reader->ended) {
		reader->result = read_event(reader, event);
		if (reader->result > 0)
			return 1;
		reader->ended = true;
	}
	/* A file that is refused before its first call has no output to mark. */
	if (reader->flaws_given == reader->flaws.count || (reader->result && !reader->calls))
		return reader->result;
	event->type = EVENT_FLAW;
	event->record = NULL;
	event->flaw = &reader->flaws.items[reader->flaws_given++];
	return 1;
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

struct source *reader_open(FILE *file, const char *name, struct allowance *allowance)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));

	reader->source.next = reader_next;
	reader->source.builds = &reader->builds;
	reader->blocks.file = file;
	reader->blocks.name = name;
	reader->allowance = allowance;
	allowance->files++;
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
	names_free(&reader->names);
	builds_free(&reader->builds);
	flaws_free(&reader->flaws);
	text_sizes_free(&reader->text_sizes);
	fclose(reader->blocks.file);
	free(reader);
}
