// SPDX-License-Identifier: GPL-2.0
/*
 * ksclient [-f FILE] STEP...
 *
 * The least that speaks to a private channel, written from the header alone, so
 * that the module is tested apart from the tool. It opens /dev/kretstack, or FILE
 * read-only, takes each STEP, and then prints what is left to read, a record a
 * line as "TYPE KEY=VALUE...". A STEP is a command for the channel, or:
 *
 *	!COMMAND	runs a shell command
 *	@read		prints the records that are waiting
 *	@poll		waits until there is one
 *	@open		fails to open a file, in this process
 *	@send=FILE	sends the commands in a file, in one write
 *	@chunk=N	reads N bytes at a time from now on
 */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../../include/uapi/kretstack_link.h"

struct client {
	int fd;
	size_t chunk;
	size_t used;
	__u64 buffer[KS_RECORD_MAX / sizeof(__u64)];
};

static const char *next_string(const char *string)
{
	return string + strlen(string) + 1;
}

static void print_hello(const void *record)
{
	const struct ks_rec_hello *hello = record;

	printf("hello magic=%.8s version=%u features=%u module_version=%s", hello->magic,
	       hello->version, hello->features, hello->module_version);
}

static void print_probe(const void *record)
{
	const struct ks_rec_probe *probe = record;
	const char *module = next_string(probe->strings);

	printf("probe id=%u function=%s module=%s spec=%s flags=%u address=%llx", probe->id,
	       probe->strings, module, next_string(module), probe->rec.flags, probe->address);
}

static void print_stack(const void *record)
{
	const struct ks_rec_stack *stack = record;
	const char *strings = record;

	printf("stack id=%u flags=%u depth=%u frames=", stack->id, stack->rec.flags,
	       stack->nr_frames);
	for (__u32 i = 0; i < stack->nr_frames; i++) {
		const struct ks_rec_frame *frame = &stack->frames[i];

		printf("%s%s;", frame->function ? strings + frame->function : "?",
		       frame->flags & KS_FRAME_EXACT ? "!" : "");
	}
}

static void print_task(const struct ks_rec_task *task)
{
	printf(" pid=%u tid=%u host_tid=%u cpu=%u context=%u comm=%.16s", task->pid, task->tid,
	       task->host_tid, task->cpu, task->context, task->comm);
}

static void print_call(const void *record)
{
	const struct ks_rec_call *call = record;
	const struct ks_rec_nesting *nesting = (const void *)(call + 1);

	printf("call id=%llu probe=%u stack=%u value=%lld entry_ns=%llu return_ns=%llu", call->id,
	       call->probe, call->stack, (__s64)call->value, call->entry_ns, call->return_ns);
	if (call->rec.flags & KS_CALL_NESTING)
		printf(" outer=%llu parent=%llu ordinal=%u children=%u", nesting->outer_id,
		       nesting->parent_id, nesting->ordinal, nesting->children);
	print_task(&call->task);
}

static void print_loss(const void *record)
{
	const struct ks_rec_loss *loss = record;

	printf("loss dropped=%llu overwritten=%llu", loss->dropped, loss->overwritten);
}

static void print_refusal(const void *record)
{
	const struct ks_rec_refusal *refusal = record;

	printf("refusal error=%s %s: %s", strerrorname_np((int)refusal->error), refusal->strings,
	       next_string(refusal->strings));
}

static void print_stats(const void *record)
{
	const struct ks_rec_stats *stats = record;

	printf("stats spec=%s state=%u calls=%llu recorded=%llu filtered=%llu dropped=%llu",
	       stats->strings, stats->state, stats->calls, stats->recorded, stats->filtered,
	       stats->dropped);
	printf(" unreturned=%llu missed_pool=%llu missed_depth=%llu missed_nested=%llu",
	       stats->unreturned, stats->missed_pool, stats->missed_depth, stats->missed_nested);
}

static void print_channel(const void *record)
{
	const struct ks_rec_channel *channel = record;

	printf("channel flags=%u overwritten=%llu stacks=%llu", channel->rec.flags,
	       channel->overwritten, channel->stacks);
}

static void print_count(const void *record)
{
	const struct ks_rec_count *count = record;

	printf("count probe=%u stack=%u outcome=%d count=%llu total_ns=%llu max_ns=%llu hist=",
	       count->probe, count->stack, count->outcome, count->count, count->total_ns,
	       count->max_ns);
	for (int i = 0; i < KS_HIST_BUCKETS; i++)
		printf("%llu;", count->hist[i]);
}

static void print_inflight(const void *record)
{
	const struct ks_rec_inflight *call = record;

	printf("inflight id=%llu probe=%u stack=%u age_ns=%llu", call->id, call->probe, call->stack,
	       call->age_ns);
	print_task(&call->task);
}

static void print_end(const void *record)
{
	printf("end dump=%u", ((const struct ks_rec_end *)record)->dump);
}

static void print_skipped(const void *record)
{
	const struct ks_rec_skipped *skipped = record;

	printf("skipped error=%s %s %s", strerrorname_np((int)skipped->error), skipped->strings,
	       next_string(next_string(next_string(skipped->strings))));
}

static void print_function(const void *record)
{
	const struct ks_rec_function *stats = record;

	printf("function probe=%u calls=%llu recorded=%llu", stats->probe, stats->calls,
	       stats->recorded);
}

static void print_module(const void *record)
{
	printf("module %s", ((const struct ks_rec_module *)record)->strings);
}

static void print_branch(const struct ks_rec_node *node)
{
	const struct ks_rec_branch *branch = (const void *)(node + 1);

	printf("\nbranch depth=%u from=%llx to=%llx flags=%llx read=%u left=%llx right=%llx",
	       node->depth, branch->from, branch->to, branch->flags, branch->read,
	       branch->operands[0], branch->operands[1]);
}

static void print_link(const struct ks_rec_link *link)
{
	printf("\nlink kinds=%llx call=%llu from=%llu comm=%.16s", link->kinds, link->call, link->from,
	       link->task.comm);
}

static void print_tree(const void *record)
{
	const struct ks_rec_tree *tree = record;
	const struct ks_rec_node *node;

	printf("tree id=%llu flags=%u lost=%u", tree->id, tree->rec.flags, tree->lost);
	for (size_t at = sizeof(*tree); at < tree->rec.size; at += node->size) {
		node = (const void *)((const char *)record + at);
		if (node->kind == KS_NODE_CALL)
			printf("\nnode depth=%u probe=%u stack=%u value=%lld flags=%u lost=%u",
			       node->depth, node->probe, node->stack, (__s64)node->value,
			       node->flags, node->lost);
		else if (node->kind == KS_NODE_MESSAGE)
			printf("\nmessage source=%llu flags=%u text=%s", node->value, node->flags,
			       (const char *)(node + 1));
		else if (node->kind == KS_NODE_SLEEP)
			printf("\nsleep preempted=%llu", node->value);
		else if (node->kind == KS_NODE_BRANCH)
			print_branch(node);
		else if (node->kind == KS_NODE_LINK)
			print_link((const struct ks_rec_link *)(node + 1));
	}
}

static void print_text(const void *record)
{
	const struct ks_rec_text *text = record;

	printf("text name=%s core=%llx core_size=%llu init=%llx init_size=%llu", text->strings,
	       text->core, text->core_size, text->init, text->init_size);
}

static void print_original(const void *record)
{
	const struct ks_rec_original *original = record;

	printf("original address=%llx bytes=", original->address);
	for (int i = 0; i < original->length; i++)
		printf("%02x", original->bytes[i]);
}

static void print_process(const void *record)
{
	const struct ks_rec_process *process = record;

	printf("process kind=%u other=%u value=%llu", process->kind, process->other, process->value);
	if (process->kind == KS_PROCESS_SIGNAL)
		printf(" signal=%u", ((const struct ks_rec_signal *)(process + 1))->number);
	print_task(&process->task);
}

static void print_record(const struct ks_rec *rec)
{
	static void (*const printers[])(const void *record) = {
		[KS_REC_HELLO] = print_hello,		[KS_REC_PROBE] = print_probe,
		[KS_REC_STACK] = print_stack,		[KS_REC_CALL] = print_call,
		[KS_REC_LOSS] = print_loss,		[KS_REC_REFUSAL] = print_refusal,
		[KS_REC_STATS] = print_stats,		[KS_REC_CHANNEL] = print_channel,
		[KS_REC_COUNT] = print_count,		[KS_REC_INFLIGHT] = print_inflight,
		[KS_REC_END] = print_end,		[KS_REC_SKIPPED] = print_skipped,
		[KS_REC_FUNCTION] = print_function,	[KS_REC_MODULE] = print_module,
		[KS_REC_TREE] = print_tree,		[KS_REC_TEXT] = print_text,
		[KS_REC_ORIGINAL] = print_original,	[KS_REC_PROCESS] = print_process,
	};

	if (!rec->type || rec->type >= sizeof(printers) / sizeof(*printers))
		errx(1, "a record of type %u", rec->type);
	printers[rec->type](rec);
	putchar('\n');
}

static void print_whole_records(struct client *client)
{
	const char *at = (const char *)client->buffer;

	while (client->used >= sizeof(struct ks_rec)) {
		const struct ks_rec *rec = (const void *)at;

		if (!rec->size || rec->size % KS_RECORD_ALIGN || rec->size > KS_RECORD_MAX)
			errx(1, "a record of %u bytes", rec->size);
		if (rec->size > client->used)
			break;
		print_record(rec);
		at += rec->size;
		client->used -= rec->size;
	}
	memmove(client->buffer, at, client->used);
}

static void drain(struct client *client)
{
	ssize_t got;

	do {
		size_t room = sizeof(client->buffer) - client->used;

		got = read(client->fd, (char *)client->buffer + client->used,
			   room < client->chunk ? room : client->chunk);
		if (got > 0)
			client->used += got;
		print_whole_records(client);
	} while (got > 0);
	if (got < 0 && errno != EAGAIN)
		err(1, "read");
	if (client->used)
		errx(1, "the stream stops in the middle of a record");
}

static void run_shell(char *command)
{
	int status;
	pid_t pid;

	if (posix_spawn(&pid, "/bin/sh", NULL, NULL, (char *[]){ "sh", "-ec", command, NULL },
			environ) || waitpid(pid, &status, 0) < 0 || status)
		errx(1, "failed: %s", command);
}

static void send_file(const struct client *client, const char *path)
{
	FILE *file = fopen(path, "re");
	size_t capacity = 0;
	char *text = NULL;
	ssize_t length;

	if (!file)
		err(1, "%s", path);
	length = getdelim(&text, &capacity, '\0', file);
	if (length > 0 && write(client->fd, text, length) < 0)
		printf("write error=%s\n", strerrorname_np(errno));
	free(text);
	fclose(file);
}

static void take_step(struct client *client, char *step)
{
	if (*step == '!')
		run_shell(step + 1);
	else if (!strcmp(step, "@read"))
		drain(client);
	else if (!strcmp(step, "@poll"))
		poll(&(struct pollfd){ .fd = client->fd, .events = POLLIN }, 1, -1);
	else if (!strcmp(step, "@open"))
		open("/no/such/file", O_RDONLY);
	else if (!strncmp(step, "@send=", strlen("@send=")))
		send_file(client, step + strlen("@send="));
	else if (!strncmp(step, "@chunk=", strlen("@chunk=")))
		client->chunk = strtoul(step + strlen("@chunk="), NULL, 10);
	else if (dprintf(client->fd, "%s\n", step) < 0)
		printf("write error=%s\n", strerrorname_np(errno));
	fflush(stdout);
}

int main(int argc, char **argv)
{
	static struct client client = { .chunk = KS_RECORD_MAX };
	const char *path = KS_DEVICE;
	int mode = O_RDWR, first = 1;

	if (argc > 2 && !strcmp(argv[1], "-f")) {
		path = argv[2];
		mode = O_RDONLY;
		first = 3;
	}
	client.fd = open(path, mode | O_NONBLOCK | O_CLOEXEC);
	if (client.fd < 0)
		err(1, "%s", path);
	for (int i = first; i < argc; i++)
		take_step(&client, argv[i]);
	drain(&client);
	return 0;
}
