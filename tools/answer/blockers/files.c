// SPDX-License-Identifier: GPL-2.0
/* Waits that end by what another process does: with a file that it has open, or by its exit. */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "proc.h"
#include "suspect.h"

#define NAMED_MOST	4
#define FUSE_DEVICE	makedev(10, 229)

struct open_file {
	const char *link;		/* in /proc */
	uint32_t pid;
	int fd;
	struct statx status;
};

/* The processes that have a certain file open. */
struct search {
	const struct suspect *suspect;
	bool (*matches)(const struct search *search, const struct open_file *file);
	struct statx wanted;
	uint64_t connection;		/* of FUSE */
	mode_t access;			/* of a pipe's end: S_IRUSR or S_IWUSR */
	const char *lock;		/* as /proc/locks has it, after its number */

	uint32_t *pids;
	size_t count;
	char path[PATH_MAX];		/* of the file, as one of them sees it */
};

/* It asks no file system, as one may be what hangs. */
static bool look_at(const char *link, struct statx *status)
{
	return !statx(AT_FDCWD, link, AT_STATX_DONT_SYNC | AT_NO_AUTOMOUNT, STATX_TYPE | STATX_INO, status);
}

static bool look_at_own(const struct suspect *suspect, struct statx *status)
{
	char *link = xasprintf("/proc/%u/task/%u/fd/%d", suspect->task.pid, suspect->task.tid, suspect->fd);
	bool found = look_at(link, status);

	free(link);
	return found;
}

static void add_pid(struct search *search, uint32_t pid)
{
	if (search->count && search->pids[search->count - 1] == pid)
		return;
	search->pids = xgrow(search->pids, search->count, sizeof(*search->pids));
	search->pids[search->count++] = pid;
}

static void search_files(struct search *search)
{
	glob_t links;

	glob("/proc/[1-9]*/fd/*", GLOB_NOSORT, NULL, &links);
	for (size_t i = 0; i < links.gl_pathc; i++) {
		struct open_file file = { .link = links.gl_pathv[i] };

		file.pid = strtoul(file.link + strlen("/proc/"), NULL, 10);
		file.fd = (int)strtol(basename(file.link), NULL, 10);
		if (file.pid == (uint32_t)getpid() || !look_at(file.link, &file.status) || !search->matches(search, &file))
			continue;
		if (!search->count && readlink(file.link, search->path, sizeof(search->path) - 1) < 0)
			*search->path = '\0';
		add_pid(search, file.pid);
	}
	globfree(&links);
}

static bool has_one_thread(const struct task *task)
{
	char *status = proc_read(task, "status");
	bool one = status && strtoul(proc_field(status, "Threads:"), NULL, 10) == 1;

	free(status);
	return one;
}

/* Ends @blocker's sentence with @relation, the processes, and what the first of them does. */
static void name_holders(struct search *search, const char *relation, struct blocker *blocker)
{
	struct strings names = {};
	char *activity = NULL, *list;

	for (size_t i = 0; i < search->count && i < NAMED_MOST; i++) {
		struct suspect holder = suspect_read(search->suspect->inquest, search->pids[i], search->pids[i]);

		strings_take(&names, xasprintf("%s-%u", holder.task.comm, holder.task.pid));
		if (!i) {
			blocker->holder = holder.task;
			blocker->is_sole = search->count == 1 && has_one_thread(&holder.task);
			activity = suspect_activity(&holder);
		}
		suspect_free(&holder);
	}
	if (search->count > NAMED_MOST)
		strings_take(&names, xasprintf("%zu more", search->count - NAMED_MOST));
	list = strings_join(&names, " and ");
	if (search->count)
		blocker->rest = xasprintf("%s %s; %s %s", relation, list, search->count > 1 ? "the first" : "that", activity);
	else
		blocker->rest = xasprintf("%s no process that could be found", relation);
	free(list);
	free(activity);
	strings_free(&names);
	free(search->pids);
}

/* A lock belongs to an open file, which may have outlived the process that /proc/locks names. */
static bool has_lock(const struct search *search, const struct open_file *file)
{
	char *name, *info;
	bool found;

	if (file->status.stx_ino != search->wanted.stx_ino)
		return false;
	name = xasprintf("fdinfo/%d", file->fd);
	info = proc_read(&(struct task){ .pid = file->pid, .tid = file->pid }, name);
	found = info && strstr(info, search->lock);
	free(info);
	free(name);
	return found;
}

/* Of a line such as "2: -> FLOCK  ADVISORY  WRITE 812 00:1a:5 0 EOF". Gives false if it is none. */
static bool parse_lock(const char *line, long *pid, __u64 *inode)
{
	const char *device = strchr(line, ':') ? strchr(strchr(line, ':') + 1, ':') : NULL, *at = device;

	for (int spaces = 0; at && at > line && spaces < 2; spaces += *at == ' ')
		at--;
	if (!at)
		return false;
	*pid = strtol(at, NULL, 10);
	*inode = strtoull(strrchr(device, ':') + 1, NULL, 10);
	return true;
}

/* The line of the lock that @suspect waits for, to be freed; or NULL. Waiters follow their lock's line. */
static char *find_lock_line(const struct suspect *suspect)
{
	FILE *file = fopen("/proc/locks", "re");
	char *line = NULL, *held = NULL;
	struct statx own = {};
	size_t capacity = 0;
	bool found = false;

	/* One that breaks a lease is in open(2), and the owner of an OFD lock is no process. */
	if (!suspect_is_in(suspect, "lease"))
		look_at_own(suspect, &own);
	while (file && !found && getline(&line, &capacity, file) > 0) {
		__u64 inode;
		long pid;

		if (!strstr(line, "->")) {
			free(held);
			held = xstrdup(line);
		} else if (held && parse_lock(line, &pid, &inode)) {
			found = (pid == suspect->task.pid || (pid == -1 && own.stx_ino)) &&
				(!own.stx_ino || inode == own.stx_ino);
		}
	}
	if (file)
		fclose(file);
	free(line);
	if (found)
		return held;
	free(held);
	return NULL;
}

bool find_file_lock(const struct suspect *suspect, struct blocker *blocker)
{
	bool may_wait = suspect_is_in(suspect, "locks_") || suspect_is_in(suspect, "lock_file_wait") ||
			suspect_is_in(suspect, "setlk") || suspect_is_in(suspect, "lease") ||
			!strcmp(suspect->call ?: "", "flock");
	struct search search = { .suspect = suspect, .matches = has_lock };
	char *line = may_wait ? find_lock_line(suspect) : NULL;
	long taker;

	if (!line || !parse_lock(line, &taker, &search.wanted.stx_ino)) {
		free(line);
		return false;
	}
	search.lock = strchr(line, ':');
	search_files(&search);
	for (size_t i = 1; i < search.count; i++) {
		if (search.pids[i] == taker) {
			search.pids[i] = search.pids[0];
			search.pids[0] = taker;
		}
	}
	*blocker = (struct blocker){
		.kind = BLOCKER_FILE_LOCK,
		.what = xasprintf("the %s on \"%s\"", strstr(line, "LEASE") ? "lease" : "lock", search.path),
	};
	name_holders(&search, "which is held by", blocker);
	free(line);
	return true;
}

static bool is_wanted(const struct search *search, const struct open_file *file)
{
	return file->status.stx_ino == search->wanted.stx_ino &&
	       file->status.stx_dev_major == search->wanted.stx_dev_major &&
	       file->status.stx_dev_minor == search->wanted.stx_dev_minor;
}

static bool is_other_end(const struct search *search, const struct open_file *file)
{
	struct stat link;

	return is_wanted(search, file) && !lstat(file->link, &link) && link.st_mode & search->access;
}

bool find_pipe_end(const struct suspect *suspect, struct blocker *blocker)
{
	bool reads = suspect_is_in(suspect, "pipe_read");
	struct search search = { .suspect = suspect, .matches = is_other_end, .access = reads ? S_IWUSR : S_IRUSR };

	if (suspect_is_in(suspect, "fifo_open")) {
		*blocker = (struct blocker){ .kind = BLOCKER_PIPE, .what = xstrdup("a named pipe"),
					     .rest = xstrdup("whose other end no process has opened") };
		return true;
	}
	if ((!reads && !suspect_is_in(suspect, "pipe_write")) || !look_at_own(suspect, &search.wanted) ||
	    !S_ISFIFO(search.wanted.stx_mode))
		return false;
	search_files(&search);
	*blocker = (struct blocker){
		.kind = BLOCKER_PIPE,
		.what = xasprintf("%s the pipe \"%s\"", reads ? "data from" : "room in", search.path),
	};
	name_holders(&search, "whose other end is open in", blocker);
	return true;
}

/* What the driver of a process's open file keeps in it, or 0. */
static uint64_t private_data(struct objects *objects, uint32_t pid, int fd)
{
	uint64_t object = object_number(objects, object_of_task(objects, pid, pid), "task_struct.files");

	object = object_number(objects, object_number(objects, object, "files_struct.fdt"), "fdtable.fd");
	return object_number(objects, object_word(objects, object + fd * sizeof(object)), "file.private_data");
}

bool find_socket_peer(const struct suspect *suspect, struct blocker *blocker)
{
	static const char *const way[] = {
		"socket.sk", "unix_sock.peer", "sock.sk_socket", "socket.file", "file.f_inode", "inode.i_ino",
	};
	struct objects *objects = suspect->inquest->objects;
	struct search search = { .suspect = suspect, .matches = is_wanted };
	bool writes = suspect_is_in(suspect, "unix_stream_sendmsg") || suspect_is_in(suspect, "unix_dgram_sendmsg");
	uint64_t object;

	if ((!writes && !suspect_is_in(suspect, "unix_stream_read")) || !look_at_own(suspect, &search.wanted) ||
	    !S_ISSOCK(search.wanted.stx_mode))
		return false;
	object = private_data(objects, suspect->task.pid, suspect->fd);
	for (size_t i = 0; i < ARRAY_SIZE(way) && object; i++)
		object = object_number(objects, object, way[i]);
	if (!object)
		return false;
	search.wanted.stx_ino = object;
	search_files(&search);
	*blocker = (struct blocker){
		.kind = BLOCKER_SOCKET, .what = xasprintf("%s a Unix socket", writes ? "room in" : "data from"),
	};
	name_holders(&search, "whose other end is open in", blocker);
	return true;
}

static bool is_server(const struct search *search, const struct open_file *file)
{
	struct objects *objects = search->suspect->inquest->objects;

	return S_ISCHR(file->status.stx_mode) &&
	       makedev(file->status.stx_rdev_major, file->status.stx_rdev_minor) == FUSE_DEVICE &&
	       object_number(objects, private_data(objects, file->pid, file->fd), "fuse:fuse_dev.fc") ==
	       search->connection;
}

/* It waits in its request for the answer, or in the connection until the server takes requests at all. */
static bool is_in_fuse(const struct suspect *suspect, uint64_t head, struct blocker *blocker)
{
	struct objects *objects = suspect->inquest->objects;
	struct search search = { .suspect = suspect, .matches = is_server };
	uint64_t mount = object_number(objects, head - object_offset(objects, "fuse:fuse_req.waitq.head"),
				       "fuse:fuse_req.fm");
	char *name;

	if (!suspect_is_in(suspect, "request_wait_answer"))
		mount = object_number(objects, head - object_offset(objects, "fuse:fuse_conn.blocked_waitq.head"),
				      "fuse:fuse_conn.mounts") - object_offset(objects, "fuse:fuse_mount.fc_entry");
	search.connection = object_number(objects, mount, "fuse:fuse_mount.fc");
	if (!search.connection || object_number(objects, object_number(objects, mount, "fuse:fuse_mount.sb"),
						"super_block.s_fs_info") != mount)
		return false;
	search_files(&search);
	name = mount_in_words(suspect, object_number(objects, mount, "fuse:fuse_mount.sb"));
	*blocker = (struct blocker){ .kind = BLOCKER_FUSE, .what = xasprintf("the FUSE mount on %s", name) };
	name_holders(&search, "whose server is", blocker);
	free(name);
	return true;
}

bool find_fuse_server(const struct suspect *suspect, struct blocker *blocker)
{
	return suspect_is_in(suspect, "fuse_") &&
	       suspect_visit_queues(suspect, "wait_queue_entry.entry", "wait_queue_entry.private", is_in_fuse, blocker);
}

bool find_child(const struct suspect *suspect, struct blocker *blocker)
{
	char *children = suspect_is_in(suspect, "do_wait") ? proc_read(&suspect->task, "children") : NULL;
	struct search search = { .suspect = suspect };
	uint32_t pid;

	for (char *at = children; at && (pid = strtoul(at, &at, 10));)
		add_pid(&search, pid);
	free(children);
	if (!search.count)
		return false;
	*blocker = (struct blocker){ .kind = BLOCKER_CHILD, .what = xstrdup("a child to end") };
	name_holders(&search, search.count > 1 ? "of" : "which is", blocker);
	return true;
}
