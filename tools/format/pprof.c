// SPDX-License-Identifier: GPL-2.0
/* A gzipped perftools.profiles.Profile message, as pprof's profile.proto declares it. */
#include <search.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "lib/escape.h"
#include "output.h"
#include "print.h"

/* The numbers of the fields of each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION,
	PROFILE_FUNCTION, PROFILE_STRING, PROFILE_TIME = 9, PROFILE_DURATION,
	PROFILE_PERIOD_TYPE, PROFILE_PERIOD, PROFILE_COMMENT, PROFILE_DEFAULT_TYPE,
};

enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_INLINED = 10 };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { FUNCTION_NAME = 2, FUNCTION_FILE = 4 };
/* Of mappings, locations and functions. */
#define FIELD_ID 1

#define WIRE_NUMBER	0
#define WIRE_BYTES	2
#define GZIP_WINDOW	(MAX_WBITS + 16)

struct message {
	uint8_t *bytes;
	size_t size;
};

/* A string, mapping, location or function that has been written. */
struct known {
	int field;
	struct message message;
	uint64_t id;
};

struct profile {
	struct message message;
	void *entries;
	uint64_t counts[PROFILE_STRING + 1];
};

static void put_byte(struct message *message, uint8_t byte)
{
	message->bytes = xgrow(message->bytes, message->size, 1);
	message->bytes[message->size++] = byte;
}

static void put_varint(struct message *message, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		put_byte(message, number | 0x80);
	put_byte(message, number);
}

static void put_number(struct message *message, int field, uint64_t number)
{
	put_varint(message, field << 3 | WIRE_NUMBER);
	put_varint(message, number);
}

static void put_message(struct message *message, int field, const struct message *inner)
{
	put_varint(message, field << 3 | WIRE_BYTES);
	put_varint(message, inner->size);
	for (size_t i = 0; i < inner->size; i++)
		put_byte(message, inner->bytes[i]);
}

/* Value types, labels and lines are all two numbers, in fields 1 and 2. */
static void put_pair(struct message *message, int field, const uint64_t pair[2])
{
	struct message inner = {};

	put_number(&inner, 1, pair[0]);
	put_number(&inner, 2, pair[1]);
	put_message(message, field, &inner);
	free(inner.bytes);
}

static int compare_entries(const void *left, const void *right)
{
	const struct known *a = left, *b = right;

	return compare_numbers(a->field, b->field) ?:
	       compare_numbers(a->message.size, b->message.size) ?:
	       memcmp(a->message.bytes, b->message.bytes, a->message.size);
}

/* Takes @message over, and writes it unless an equal one was written. Returns its id. */
static uint64_t id_of(struct profile *profile, int field, struct message message)
{
	struct known key = { field, message, 0 }, *entry;
	struct known **found = tfind(&key, &profile->entries, compare_entries);

	if (found) {
		free(message.bytes);
		return (*found)->id;
	}
	/* Strings go by their index, from 0. The others say their id, from 1. */
	key.id = profile->counts[field]++ + (field != PROFILE_STRING);
	if (field != PROFILE_STRING)
		put_number(&message, FIELD_ID, key.id);
	put_message(&profile->message, field, &message);
	key.message.bytes = message.bytes;
	entry = xmemdup(&key, sizeof(key));
	xtsearch(entry, &profile->entries, compare_entries);
	return key.id;
}

/* Protocol buffers demand UTF-8, and pprof prints its strings to terminals. */
static uint64_t string_id(struct profile *profile, const char *string)
{
	struct rendering text;
	FILE *file = rendering_open(&text);

	escape_bytes(file, string, strlen(string), "\\");
	rendering_close(file);
	return id_of(profile, PROFILE_STRING, (struct message){ (uint8_t *)text.bytes, text.size });
}

static void put_strings(struct profile *profile, struct message *message, int field,
			const char *first, const char *second)
{
	uint64_t pair[2];

	pair[0] = string_id(profile, first);
	pair[1] = string_id(profile, second);
	put_pair(message, field, pair);
}

static uint64_t mapping_id(struct profile *profile, const char *module)
{
	struct message mapping = {};

	put_number(&mapping, MAPPING_FILE, string_id(profile, module ?: "[kernel]"));
	/* Functions, files, lines and inlined frames: no reader need look for more. */
	for (int field = MAPPING_HAS_FUNCTIONS; field <= MAPPING_HAS_INLINED; field++)
		put_number(&mapping, field, true);
	return id_of(profile, PROFILE_MAPPING, mapping);
}

static void put_line(struct profile *profile, struct message *location, const struct inlined *line)
{
	struct message function = {};

	put_number(&function, FUNCTION_NAME, string_id(profile, line->function));
	put_number(&function, FUNCTION_FILE, string_id(profile, line->file ?: ""));
	put_pair(location, LOCATION_LINE,
		 (uint64_t []){ id_of(profile, PROFILE_FUNCTION, function), line->line });
}

static void put_frame(struct profile *profile, struct message *sample, const struct frame *frame)
{
	struct message location = {};
	char address[32];

	frame_shown(frame);
	snprintf(address, sizeof(address), "0x%llx", (unsigned long long)frame->address);
	put_number(&location, LOCATION_MAPPING, mapping_id(profile, frame->module));
	for (size_t i = 0; i < frame->nr_inlined; i++)
		put_line(profile, &location, &frame->inlined[i]);
	put_line(profile, &location,
		 &(struct inlined){ frame->function ?: address, frame->file, frame->line });
	put_number(sample, SAMPLE_LOCATION, id_of(profile, PROFILE_LOCATION, location));
}

static void put_stack(struct profile *profile, struct message *sample, const struct path *path)
{
	const struct stack *stack = path->stack;

	if (!stack->nr_frames)
		put_frame(profile, sample, &(struct frame){ .function = path->probe.function,
							    .module = path->probe.module });
	for (size_t i = 0; i < stack->nr_frames; i++)
		put_frame(profile, sample, &stack->frames[i]);
	if (stack->incomplete)
		put_frame(profile, sample, &(struct frame){ .function = "<incomplete>" });
	if (stack->truncated)
		put_frame(profile, sample, &(struct frame){ .function = "<truncated>" });
}

static void put_samples(struct profile *profile, const struct path *path)
{
	struct message sample = {};
	size_t stack_size;

	put_stack(profile, &sample, path);
	stack_size = sample.size;
	for (size_t i = 0; i < path->nr_tallies; i++) {
		const struct tally *tally = &path->tallies[i];
		char name[OUTCOME_NAME_SIZE];

		sample.size = stack_size;
		put_number(&sample, SAMPLE_VALUE, tally->sum.count);
		put_number(&sample, SAMPLE_VALUE, tally->sum.self_ns);
		put_strings(profile, &sample, SAMPLE_LABEL, "outcome",
			    outcome_name(tally->sum.outcome, name));
		put_strings(profile, &sample, SAMPLE_LABEL, "host", tally->host);
		for (size_t at = 0; at < split_size(path->split); at++)
			put_strings(profile, &sample, SAMPLE_LABEL, path->split->labels[at].name,
				    path->split->labels[at].plain);
		put_message(&profile->message, PROFILE_SAMPLE, &sample);
	}
	free(sample.bytes);
}

static void put_header(struct profile *profile, const struct totals *totals, enum weight weight)
{
	struct message *message = &profile->message;

	string_id(profile, "");
	/* pprof takes the first mapping for the main program. */
	mapping_id(profile, NULL);
	put_strings(profile, message, PROFILE_SAMPLE_TYPE, "calls", "count");
	put_strings(profile, message, PROFILE_SAMPLE_TYPE, "time", "nanoseconds");
	put_strings(profile, message, PROFILE_PERIOD_TYPE, "calls", "count");
	put_number(message, PROFILE_PERIOD, 1);
	put_number(message, PROFILE_DEFAULT_TYPE,
		   string_id(profile, weight == WEIGHT_CALLS ? "calls" : "time"));
	put_number(message, PROFILE_TIME, totals->first_ns);
	put_number(message, PROFILE_DURATION, totals->last_ns - totals->first_ns);
}

static void put_flaws(struct profile *profile, const struct flaws *flaws)
{
	for (size_t i = 0; i < flaws->count; i++) {
		char *comment = xasprintf("Incomplete: %s", flaws->items[i].message);

		put_number(&profile->message, PROFILE_COMMENT, string_id(profile, comment));
		free(comment);
	}
}

static void write_gzip(FILE *file, const struct message *message)
{
	z_stream stream = { .next_in = message->bytes, .avail_in = message->size };
	uint8_t chunk[BUFSIZ];
	int result = Z_OK;

	if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		out_of_memory();
	while (result == Z_OK) {
		stream.next_out = chunk;
		stream.avail_out = sizeof(chunk);
		result = deflate(&stream, Z_FINISH);
		fwrite(chunk, 1, sizeof(chunk) - stream.avail_out, file);
	}
	deflateEnd(&stream);
}

static void free_entry(void *entry)
{
	free(((struct known *)entry)->message.bytes);
	free(entry);
}

static void write_totals(struct output *out, const struct totals *totals)
{
	struct profile profile = {};

	put_header(&profile, totals, out->settings.weight);
	put_flaws(&profile, &out->flaws);
	for (size_t i = 0; i < totals->nr_paths; i++)
		put_samples(&profile, totals_path(totals, i));
	write_gzip(out->file, &profile.message);
	tdestroy(profile.entries, free_entry);
	free(profile.message.bytes);
}

const struct format format_pprof = {
	.name = "pprof",
	.binary = true,
	.by_host = true,
	.totals = write_totals,
};
