// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "layout.h"
#include "lib/util.h"
#include "outfile.h"
#include "pack.h"
#include "writer.h"

#define NOTE_STRING_MAX 4096

struct writer {
	const char *path;
	struct outfile file;		/* its path is NULL for standard output */
	bool begun;
	bool failed;
	int64_t written;
	struct builds *builds;
	struct builds noted;		/* what the file says so far */

	struct packer packer;
	size_t used;
	size_t call_bytes;		/* of those used */
	uint8_t packed[BLOCK_MAX];
	struct {
		struct block_header header;
		uint8_t bytes[BLOCK_STORED_MAX];
	} stored;
};

_Static_assert(BLOCK_TARGET + PACKED_MAX <= BLOCK_MAX, "a block's last record must fit");

static int write_failed(struct writer *writer)
{
	writer->failed = true;
	return fail("cannot write %s: %s%s", writer->path, strerror(errno),
		    writer->written ? "; what was written so far can be read" : "");
}

static int write_all(struct writer *writer, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size && !writer->failed;) {
		ssize_t count = write(writer->file.fd, (const char *)bytes + done, size - done);

		if (count < 0 && errno == EINTR)
			continue;
		if (count < 0)
			return write_failed(writer);
		done += count;
		writer->written += count;
	}
	return writer->failed ? -1 : 0;
}

int writer_flush(struct writer *writer)
{
	/* Deflating packed calls would only halve them, at several times the whole cost. */
	int level = writer->call_bytes > writer->used / 2 ? Z_NO_COMPRESSION : Z_BEST_SPEED;
	uLongf size = sizeof(writer->stored.bytes);
	size_t used = writer->used;

	if (!used)
		return writer->failed ? -1 : 0;
	writer->used = 0;
	writer->call_bytes = 0;
	memset(&writer->packer, 0, sizeof(writer->packer));
	if (compress2(writer->stored.bytes, &size, writer->packed, used, level) != Z_OK) {
		errno = ENOMEM;
		return write_failed(writer);
	}
	writer->stored.header = (struct block_header){ size, ~size };
	return write_all(writer, &writer->stored, sizeof(writer->stored.header) + size);
}

static size_t pack(struct writer *writer, const struct ks_rec *record)
{
	size_t size = pack_record(&writer->packer, record, writer->packed + writer->used);

	writer->used += size;
	return size;
}

/* Each block says where it belongs, so that a reader notices one that is missing. */
static void put_place(struct writer *writer, uint64_t offset)
{
	const struct note place = { { .type = NOTE_PLACE, .size = sizeof(place) }, offset };

	pack(writer, &place.rec);
}

static void put_record(struct writer *writer, const struct ks_rec *record)
{
	size_t size;

	if (!writer->used && record->type != NOTE_HOST)
		put_place(writer, writer->written);
	size = pack(writer, record);
	if (size < record->size)
		writer->call_bytes += size;
	if (writer->used >= BLOCK_TARGET)
		writer_flush(writer);
}

/* @strings ends with NULL. */
static void put_note(struct writer *writer, enum note_type type, uint64_t number,
		     const char *const *strings)
{
	struct note *note = xcalloc(1, sizeof(*note) + NOTE_STRINGS_MAX * (size_t)NOTE_STRING_MAX);
	size_t size = 0;

	for (; *strings; strings++) {
		size_t length = strnlen(*strings, NOTE_STRING_MAX - 1);

		memcpy(note->strings + size, *strings, length);
		size += length + 1;
	}
	note->rec.type = type;
	note->rec.size = (sizeof(*note) + size + KS_RECORD_ALIGN - 1) & -KS_RECORD_ALIGN;
	note->number = number;
	put_record(writer, &note->rec);
	free(note);
}

#define STRINGS(...) ((const char *const []){ __VA_ARGS__, NULL })

static void put_parameter(struct writer *writer, enum note_type type, const struct parameter *parameter)
{
	put_note(writer, type, parameter->type | (parameter->aggregate ? PARAMETER_AGGREGATE : 0),
		 STRINGS(parameter->name ?: "", parameter->declared ?: ""));
	for (size_t i = 0; i < parameter->nr_enumerators; i++)
		put_note(writer, NOTE_ENUMERATOR, parameter->enumerators[i].value,
			 STRINGS(parameter->enumerators[i].name));
}

static void put_prototype(struct writer *writer, const struct prototype *prototype)
{
	put_note(writer, NOTE_PROTOTYPE, (prototype->more_args ? PROTOTYPE_MORE_ARGS : 0) |
		 (prototype->syscall ? PROTOTYPE_SYSCALL : 0), STRINGS(NULL));
	put_parameter(writer, NOTE_PARAMETER, &prototype->ret);
	for (unsigned int i = 0; i < prototype->nr_args; i++)
		put_parameter(writer, NOTE_PARAMETER, &prototype->args[i]);
	for (size_t i = 0; i < prototype->nr_members; i++)
		put_parameter(writer, NOTE_MEMBER, &prototype->members[i]);
}

static void put_builds(struct writer *writer, const struct stack *stack)
{
	const char *last = NULL;

	for (size_t i = 0; i < stack->nr_frames; i++) {
		const char *module = stack->frames[i].module ?: BUILD_KERNEL;
		const char *id;

		if (last && !strcmp(module, last))
			continue;
		last = module;
		id = builds_get(writer->builds, module);
		if (!strcmp(id, builds_get(&writer->noted, module)))
			continue;
		builds_set(&writer->noted, module, id);
		put_note(writer, NOTE_BUILD, 0, STRINGS(module, id));
	}
}

static void put_tag(struct writer *writer, uint32_t tag, bool from_glob)
{
	if (tag || from_glob)
		put_note(writer, NOTE_TAG, tag | (from_glob ? TAG_FROM_GLOB : 0), STRINGS(NULL));
}

static void put_probe_notes(struct writer *writer, const struct probe *probe)
{
	if (probe->prototype)
		put_prototype(writer, probe->prototype);
	put_tag(writer, probe->tag, false);
}

int writer_event(struct writer *writer, const struct event *event)
{
	if (event->type == EVENT_PROBE)
		put_probe_notes(writer, event->probe);
	else if (event->type == EVENT_STACK)
		put_builds(writer, event->stack);
	else if (event->type == EVENT_STATS)
		put_tag(writer, event->stats.tag, event->stats.from_glob);
	else if (event->type == EVENT_FACT)
		put_note(writer, NOTE_FACT, 0, STRINGS(event->fact.key, event->fact.text));
	if (event->record)
		put_record(writer, event->record);
	return writer->failed ? -1 : 0;
}

int writer_begin(struct writer *writer, const struct host *host)
{
	const struct file_header header = { RECORDING_MAGIC, RECORDING_VERSION };
	int ret = writer->file.path ? outfile_begin(&writer->file) : 0;

	writer->begun = true;
	writer->failed = ret;
	if (ret)
		return ret < 0 ? write_failed(writer) : -1;
	write_all(writer, &header, sizeof(header));
	put_note(writer, NOTE_HOST, host->realtime_offset_ns,
		 STRINGS(host->name, host->release, host->machine, host->boot_id));
	put_place(writer, sizeof(header));
	return writer_flush(writer);
}

static int open_standard_output(struct writer *writer)
{
	struct stat status;

	writer->path = "standard output";
	writer->file.fd = STDOUT_FILENO;
	if (isatty(STDOUT_FILENO))
		return fail("a recording is not for a terminal: give -o a file");
	/* The shell has made the file, under its umask. */
	if (!fstat(STDOUT_FILENO, &status) && S_ISREG(status.st_mode))
		fchmod(STDOUT_FILENO, status.st_mode & 0700);
	return 0;
}

static int open_file(struct writer *writer)
{
	if (!writer->path)
		return open_standard_output(writer);
	return outfile_open(&writer->file, writer->path, true) ? write_failed(writer) : 0;
}

struct writer *writer_open(const char *path, struct builds *builds)
{
	struct writer *writer = xcalloc(1, sizeof(*writer));

	writer->path = path;
	writer->builds = builds;
	if (!open_file(writer))
		return writer;
	free(writer);
	return NULL;
}

int64_t writer_close(struct writer *writer, bool complete)
{
	int64_t size;

	if (writer->begun && complete)
		put_note(writer, NOTE_END, 0, STRINGS(NULL));
	writer_flush(writer);
	if (writer->file.path && close(writer->file.fd) && !writer->failed)
		write_failed(writer);
	if (!writer->written)
		outfile_abandon(&writer->file);
	size = writer->failed ? -1 : writer->written;
	builds_free(&writer->noted);
	free(writer);
	return size;
}
