// SPDX-License-Identifier: GPL-2.0
/*
 * What happened before the call. A file system that has met an error refuses all later work, and each
 * keeps that state in its own way. But all of them log the error, under the name of their device.
 */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <unistd.h>

#include "expr/objects.h"
#include "grounds.h"
#include "lib/kmsg.h"
#include "lib/system.h"
#include "stream/handovers.h"
#include "stream/message.h"

#define MNT_READONLY 0x40

/* The first of these that a call on the error's way was given leads to its super_block. */
static const struct {
	const char *type;
	const char *member;		/* NULL if it is that itself */
} ways[] = {
	{ "super_block", NULL }, { "vfsmount", "vfsmount.mnt_sb" }, { "inode", "inode.i_sb" },
	{ "dentry", "dentry.d_sb" }, { "address_space", "address_space.host" },
};

static uint64_t super_block_in(struct objects *objects, const struct node *call)
{
	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		int index = parameter_of_type(call->probe->prototype, ways[i].type);
		uint64_t object = index < 0 ? 0 : call_argument(call, index);

		if (object && ways[i].member)
			object = object_number(objects, object, ways[i].member);
		if (object && !strcmp(ways[i].type, "address_space"))
			object = object_number(objects, object, "inode.i_sb");
		/* It may have been freed since, so it must still be its root's. */
		if (object && object_number(objects, object_number(objects, object, "super_block.s_root"),
					    "dentry.d_sb") == object)
			return object;
	}
	return 0;
}

/* The device of the file system that the call worked on, to be freed; or NULL. */
static char *device_of_call(const struct grounds *grounds)
{
	struct objects *objects = grounds->inquiry->objects;
	uint64_t sb = 0, number;

	for (const struct node *call = grounds->inquiry->cause->origin; call && !sb; call = call->parent)
		sb = super_block_in(objects, call);
	if (sb)
		return object_chars(objects, sb, "super_block.s_id");
	/* A read or a write has only its file, which is closed by now. */
	for (size_t i = 0; i < grounds->count; i++)
		if (clue_number(grounds->calls[i], "sb", &number))
			return object_chars(objects, number, "super_block.s_id");
	return NULL;
}

/* A journal goes by its device's name with a number after a dash. */
static bool names_device(const char *text, const char *device)
{
	for (const char *at = text; (at = strstr(at, device)); at++)
		if (at > text && strchr("( ", at[-1]) && !isalnum((unsigned char)at[strlen(device)]))
			return true;
	return false;
}

/* The first error that the kernel has logged of the device since it was mounted, and its last. */
static void read_errors(const char *device, uint64_t *first_number, char *lines[2])
{
	int fd = kmsg_open(true);
	struct kmsg record;

	while (kmsg_read(fd, &record)) {
		bool is_error = record.level <= LOG_ERR;

		if (!record.is_kernels || !names_device(record.text, device) ||
		    (!is_error && !strcasestr(record.text, "mount")))
			continue;
		free(lines[1]);
		lines[1] = is_error && lines[0] ? xstrdup(record.text) : NULL;
		if (!is_error || !lines[0]) {
			free(lines[0]);
			lines[0] = is_error ? xstrdup(record.text) : NULL;
			*first_number = record.number;
		}
	}
	if (fd >= 0)
		close(fd);
}

/* It was refused at once, and by no wish of whoever mounted it. */
static bool may_be_stored(const struct grounds *grounds)
{
	const struct inquiry *inquiry = grounds->inquiry;
	struct strings messages = {};
	uint64_t flags;
	bool is_fresh;

	if (inquiry->cause->tree->nr_joints || (inquiry->error != EIO && inquiry->error != EROFS))
		return false;
	for (size_t i = 0; i < grounds->count; i++)
		if (clue_number(grounds->calls[i], "mount_flags", &flags) && flags & MNT_READONLY)
			return false;
	/* An EIO that the kernel comments on is a new error. An EROFS may be its answer to an old one. */
	node_messages(inquiry->cause->failed, &messages);
	is_fresh = messages.count && inquiry->error == EIO;
	strings_free(&messages);
	return !is_fresh;
}

void find_earlier_error(struct obstacles *obstacles, const struct grounds *grounds)
{
	char *device = grounds->inquiry->objects && may_be_stored(grounds) ? device_of_call(grounds) : NULL;
	char *lines[2] = {};
	uint64_t number = 0;

	if (device && *device)
		read_errors(device, &number, lines);
	if (lines[0])
		obstacles_add(obstacles, OBSTACLE_EARLIER, device,
			      "the file system on %s had failed, or was shut down, %s; the kernel said then: %s%s%s",
			      device, number < grounds->inquiry->first_log_record ? "before the run" : "earlier in the run",
			      lines[0], lines[1] ? ", and last: " : "", lines[1] ?: "");
	free(lines[0]);
	free(lines[1]);
	free(device);
}

/* Each line of the kernel's list has a device, a tab, and what dev_err_probe() was told, if anything. */
void find_deferral(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct node *probe = grounds->inquiry->error == EPROBE_DEFER ? grounds_find(grounds, "really_probe") : NULL;
	char *device = probe ? clue_string(probe, "device") : NULL, *line = NULL;
	FILE *file = device ? fopen("/sys/kernel/debug/devices_deferred", "re") : NULL;
	size_t capacity = 0;

	while (file && getline(&line, &capacity, file) > 0) {
		char *reason = line;

		line[strcspn(line, "\n")] = '\0';
		if (!strcmp(strsep(&reason, "\t"), device))
			obstacles_add(obstacles, OBSTACLE_DEVICE, device,
				      "the probe of \"%s\" is deferred, and still waits%s%s", device,
				      reason && *reason ? ": " : "", reason ?: "");
	}
	if (file)
		fclose(file);
	free(line);
	free(device);
}
