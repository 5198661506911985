// SPDX-License-Identifier: GPL-2.0
/*
 * kretcat: reads the module's binary stream and prints what trace_pipe would.
 *
 * It is also the example of a client. It needs only libc and include/uapi/.
 *
 * The stream describes each probe and each stack once, and calls refer to them
 * by id. So a client keeps those two kinds of record, and prints the calls.
 */
#define _GNU_SOURCE 1
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uapi/kretstack_errno.h>
#include <uapi/kretstack_version.h>

#define TRACE_RAW "/sys/kernel/debug/kretstack/trace_raw"
#define USAGE "usage: kretcat [-n] [FILE]\n" \
	"Print the calls in FILE, by default " TRACE_RAW ".\n" \
	"  -n  stop when no more calls are waiting\n" \
	"  -V  print the version\n"

/* A probe or stack record, kept in a tsearch() tree. */
struct definition {
	__u16 type;
	__u32 id;
	struct ks_rec *rec;
};

static void *definitions;

/* Gives the @size bytes at @offset in a record. A saved stream may be damaged. */
static const void *part(const struct ks_rec *rec, size_t offset, size_t size)
{
	if (offset > rec->size || size > rec->size - offset)
		errx(1, "a record of type %u is too short", rec->type);
	return (const char *)rec + offset;
}

static const char *string_at(const struct ks_rec *rec, size_t offset)
{
	const char *string = part(rec, offset, 1);

	return part(rec, offset, strnlen(string, rec->size - offset) + 1);
}

static int compare_definitions(const void *left, const void *right)
{
	const struct definition *a = left, *b = right;

	if (a->type != b->type)
		return a->type - b->type;
	return (a->id > b->id) - (a->id < b->id);
}

/* Stack 0 is defined anew for each call that uses it. */
static void define(const struct ks_rec *rec, __u32 id)
{
	struct definition *fresh = malloc(sizeof(*fresh)), **kept;
	struct ks_rec *copy = malloc(rec->size);

	if (!fresh || !copy)
		errx(1, "out of memory");
	*fresh = (struct definition){ rec->type, id, memcpy(copy, rec, rec->size) };
	kept = tsearch(fresh, &definitions, compare_definitions);
	if (!kept)
		errx(1, "out of memory");
	if (*kept != fresh) {
		free((*kept)->rec);
		(*kept)->rec = copy;
		free(fresh);
	}
}

static const void *look_up(enum ks_record_type type, __u32 id)
{
	struct definition key = { .type = type, .id = id };
	struct definition **kept = tfind(&key, &definitions, compare_definitions);

	if (!kept)
		errx(1, "a call uses %s %u, which the stream has not described",
		     type == KS_REC_PROBE ? "probe" : "stack", id);
	return (*kept)->rec;
}

/* The traced system chooses these bytes, so none may reach a terminal as it is. */
static void print_escaped(const char *text, size_t length)
{
	static const char special[] = "\n\r\t\v\f\a\033\\\"", letters[] = "nrtvfae\\\"";

	for (size_t i = 0; i < length; i++) {
		unsigned char c = text[i];
		const char *found = c ? strchr(special, c) : NULL;

		if (found)
			printf("\\%c", letters[found - special]);
		else if (c < ' ' || c > '~')
			printf("\\x%02x", c);
		else
			putchar(c);
	}
}

static void print_name(const struct ks_rec *rec, size_t offset)
{
	const char *name = string_at(rec, offset);

	print_escaped(name, strlen(name));
}

static void print_value(struct ks_value value)
{
	switch (value.form) {
	case KS_FORM_NONE:
		printf("_");
		break;
	case KS_FORM_BOOL:
		printf("%s", value.bits ? "true" : "false");
		break;
	case KS_FORM_SIGNED:
		printf("%lld", (__s64)value.bits);
		break;
	case KS_FORM_UNSIGNED:
		printf("%llu", value.bits);
		break;
	case KS_FORM_POINTER:
		if (value.bits)
			printf("%#llx", value.bits);
		else
			printf("NULL");
		break;
	}
}

/* Prints the string argument at @offset, and gives the offset of the next. */
static size_t print_string(const struct ks_rec *rec, size_t offset, __u64 pointer)
{
	const struct ks_rec_string *string = part(rec, offset, sizeof(*string));

	offset += sizeof(*string);
	if (string->flags & KS_STRING_FAULT) {
		printf("%s", pointer ? "<fault>" : "NULL");
	} else {
		putchar('"');
		print_escaped(part(rec, offset, string->length), string->length);
		printf("\"%s", string->flags & KS_STRING_TRUNCATED ? "..." : "");
	}
	return (offset + string->length + 3) & ~3UL;
}

/* Prints the field at @offset, and gives the offset of the next. */
static size_t print_field(const struct ks_rec *rec, size_t offset, __u8 type)
{
	const struct ks_rec_string *field = part(rec, offset, sizeof(*field));
	const __u8 *bytes = part(rec, offset + sizeof(*field), field->length);
	__u64 raw = 0;

	if (field->flags & KS_STRING_PENDING) {
		putchar('?');
	} else if (field->flags & KS_STRING_FAULT || type == KS_TYPE_STR) {
		print_string(rec, offset, !(field->flags & KS_STRING_NULL));
	} else if (type > KS_TYPE_LAST || field->length != sizeof(raw)) {
		for (unsigned int i = 0; i < field->length; i++)
			printf("%s%02x", i ? ":" : "", bytes[i]);
	} else {
		memcpy(&raw, bytes, sizeof(raw));
		print_value(ks_value_of(type, raw));
	}
	return (offset + sizeof(*field) + field->length + 3) & ~3UL;
}

static void print_fields(const struct ks_rec *rec, size_t offset, const struct ks_rec_probe *probe)
{
	size_t at = sizeof(*probe);

	/* Their types and names follow the function, the module and the spec. */
	for (int i = 0; probe->nr_fields && i < 3; i++)
		at += strlen(string_at(&probe->rec, at)) + 1;

	for (unsigned int i = 0; i < probe->nr_fields; i++) {
		const __u8 *type = part(&probe->rec, at++, 1);

		printf("%s", i || probe->nr_args ? ", " : "(");
		print_name(&probe->rec, at);
		putchar('=');
		offset = print_field(rec, offset, *type);
		at += strlen(string_at(&probe->rec, at)) + 1;
	}
}

static void print_args(const struct ks_rec_call *call, const struct ks_rec_probe *probe)
{
	size_t offset = sizeof(*call);
	const __u64 *values;

	if (probe->nr_args > KS_MAX_ARGS)
		errx(1, "probe %u has %u arguments", probe->id, probe->nr_args);
	if (call->rec.flags & KS_CALL_NESTING)
		offset += sizeof(struct ks_rec_nesting);
	values = part(&call->rec, offset, probe->nr_args * sizeof(*values));
	offset += probe->nr_args * sizeof(*values);

	for (unsigned int i = 0; i < probe->nr_args; i++) {
		printf("%s", i ? ", " : "(");
		if (ks_type_is_string(probe->args[i]))
			offset = print_string(&call->rec, offset, values[i]);
		else
			print_value(ks_value_of_argument(probe->args[i], values[i]));
	}
	print_fields(&call->rec, offset, probe);
	if (probe->nr_args || probe->nr_fields)
		putchar(')');
}

static void print_result(struct ks_value value)
{
	const char *name = ks_outcome_name(value.outcome);

	if (value.form == KS_FORM_NONE)
		return;
	printf(" = ");
	print_value(value);
	if (value.outcome == KS_OUTCOME_OK || value.outcome == KS_OUTCOME_NULL)
		return;
	if (name)
		printf(" %s", name);
	else
		printf(" E%d", value.outcome);
}

static void print_stack(const struct ks_rec_stack *stack)
{
	const struct ks_rec_frame *frames = part(&stack->rec, sizeof(*stack),
						 stack->nr_frames * sizeof(*frames));

	for (__u32 i = 0; i < stack->nr_frames; i++) {
		printf(" => ");
		if (!frames[i].function) {
			printf("%#llx\n", frames[i].address);
			continue;
		}
		print_name(&stack->rec, frames[i].function);
		if (i)
			printf("+0x%x/0x%x", frames[i].offset, frames[i].size);
		if (frames[i].module) {
			printf(" [");
			print_name(&stack->rec, frames[i].module);
			putchar(']');
		}
		putchar('\n');
	}
	if (stack->rec.flags & KS_STACK_TRUNCATED)
		puts(" => <truncated>");
	else if (stack->rec.flags & KS_STACK_INCOMPLETE)
		puts(" => <incomplete>");
}

static void print_call(const struct ks_rec_call *call)
{
	const struct ks_rec_probe *probe = look_up(KS_REC_PROBE, call->probe);
	const struct ks_rec_stack *stack = look_up(KS_REC_STACK, call->stack);
	const struct ks_rec_task *task = &call->task;
	__u64 duration = call->return_ns - call->entry_ns;
	/* Only a frame's line starts with a space, so no task can pass for a frame. */
	bool indented = task->comm[0] == ' ';

	if (indented)
		printf("\\x20");
	print_escaped(task->comm + indented, strnlen(task->comm, KS_COMM_LEN) - indented);
	printf("-%u [%03u] %llu.%06llu: ", task->tid, task->cpu, call->return_ns / 1000000000,
	       call->return_ns % 1000000000 / 1000);
	print_name(&probe->rec, sizeof(*probe));
	if (probe->rec.flags & KS_PROBE_AMBIGUOUS)
		printf("@%#llx", probe->address);
	print_args(call, probe);
	print_result(ks_value_of(probe->ret, call->value));
	printf(" (%llu.%03llu us)\n", duration / 1000, duration % 1000);
	print_stack(stack);
}

static void take_record(const struct ks_rec *rec)
{
	const struct ks_rec_hello *hello;
	const struct ks_rec_probe *probe;
	const struct ks_rec_stack *stack;
	const struct ks_rec_throttle *throttle;
	const struct ks_rec_loss *loss;

	switch (rec->type) {
	case KS_REC_HELLO:
		hello = part(rec, 0, sizeof(*hello));
		if (hello->version != KS_STREAM_VERSION)
			errx(1, "the stream has version %u, and this kretcat reads version %u",
			     hello->version, KS_STREAM_VERSION);
		break;
	case KS_REC_PROBE:
		probe = part(rec, 0, sizeof(*probe));
		define(rec, probe->id);
		break;
	case KS_REC_STACK:
		stack = part(rec, 0, sizeof(*stack));
		define(rec, stack->id);
		break;
	case KS_REC_CALL:
		print_call(part(rec, 0, sizeof(struct ks_rec_call)));
		break;
	case KS_REC_LOSS:
		loss = part(rec, 0, sizeof(*loss));
		printf("[LOST %llu RECORDS]\n", loss->dropped + loss->overwritten);
		break;
	case KS_REC_THROTTLE:
		throttle = part(rec, 0, sizeof(*throttle));
		printf(KS_THROTTLE_TEXT, throttle->max_cpu);
		break;
	default:
		/* The stream grows by new types, which a reader skips. */
		break;
	}
}

/* Takes the whole records in @bytes, and gives their size. A read may end within one. */
static size_t take_records(const char *bytes, size_t size)
{
	size_t taken = 0;

	while (size - taken >= sizeof(struct ks_rec)) {
		const struct ks_rec *rec = (const void *)(bytes + taken);

		if (!rec->size || rec->size % KS_RECORD_ALIGN || rec->size > KS_RECORD_MAX)
			errx(1, "the stream is damaged: a record has %u bytes", rec->size);
		if (rec->size > size - taken)
			break;
		take_record(rec);
		taken += rec->size;
	}
	return taken;
}

static void read_stream(int fd, const char *path)
{
	static _Alignas(KS_RECORD_ALIGN) char buffer[KS_RECORD_MAX];
	const struct ks_rec_hello *hello = (const void *)buffer;
	size_t used = 0, taken;
	bool greeted = false;
	ssize_t got;

	while ((got = read(fd, buffer + used, sizeof(buffer) - used)) > 0) {
		used += got;
		if (!greeted && used < sizeof(*hello))
			continue;
		if (!greeted && (hello->rec.type != KS_REC_HELLO ||
				 memcmp(hello->magic, KS_MAGIC, sizeof(hello->magic))))
			break;
		greeted = true;
		taken = take_records(buffer, used);
		used -= taken;
		memmove(buffer, buffer + taken, used);
		if (fflush(stdout) || ferror(stdout))
			err(1, "cannot write");
	}
	if (got < 0 && errno != EAGAIN)
		err(1, "cannot read %s", path);
	if (!greeted)
		errx(1, "%s is not a stream from trace_raw ('kretstack report' reads recordings)",
		     path);
	if (used)
		errx(1, "%s ends in the middle of a record", path);
}

static int open_stream(const char *path, int flags)
{
	int fd = strcmp(path, "-") ? open(path, flags) : STDIN_FILENO;

	if (fd >= 0)
		return fd;
	if (errno == EBUSY)
		errx(1, "another program is reading trace_raw or trace_pipe");
	if (errno == ENOENT && !strcmp(path, TRACE_RAW))
		errx(1, "there is no %s: load kretstack and mount debugfs", path);
	err(1, "cannot open %s", path);
}

int main(int argc, char **argv)
{
	const char *path = TRACE_RAW;
	int flags = O_RDONLY, option;

	while ((option = getopt(argc, argv, "nhV")) != -1) {
		switch (option) {
		case 'n':
			flags |= O_NONBLOCK;
			break;
		case 'h':
			return fputs(USAGE, stdout) == EOF;
		case 'V':
			return puts("kretcat " KS_VERSION) == EOF;
		default:
			goto usage;
		}
	}
	if (argc - optind > 1)
		goto usage;
	if (optind < argc)
		path = argv[optind];
	read_stream(open_stream(path, flags), path);
	return 0;

usage:
	fputs(USAGE, stderr);
	return 2;
}
