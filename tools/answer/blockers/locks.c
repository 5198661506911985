// SPDX-License-Identifier: GPL-2.0
/* Waits for the kernel's own locks: a mutex, an rwsem, and that which freezes a file system. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "suspect.h"
#include "stream/link.h"
#include "stream/syscall.h"

/* A task_struct is aligned to a cache line, and the lowest bits of an owner are flags. */
#define OWNER_FLAGS	0x7ULL
#define OWNER_ZEROES	0x38ULL
#define MUTEX_WAITERS	0x1
#define RWSEM_BY_READER	0x1

/* In an rwsem's count. */
#define RWSEM_WRITER	0x1
#define RWSEM_WAITERS	0x2
#define RWSEM_READER_SHIFT 8
#define READERS_MOST	(1 << 22)

#define FREEZE_LEVELS	3
#define LEFT_MOST	1024

struct left_lock {
	uint64_t owner;
	struct task task;
	char words[];			/* when and where */
};

static void add_left_lock(struct inquest *inquest, const struct tree *tree, const struct node *node)
{
	const char *call = wrapped_syscall(tree_root(tree)->probe->function);
	const struct frame *site = node->stack->nr_frames > 1 ? &node->stack->frames[1] : NULL;
	char *place = site && site->function ?
		      xasprintf("; %s%s%s%s had taken it", site->function, site->module ? " [" : "",
				site->module ?: "", site->module ? "]" : "") : NULL;
	char *words = xasprintf("%s%s%s", call ?: "its work item ended", call ? "(2) returned to user space" : "",
				place ?: "");
	struct left_lock *left = xcalloc(1, sizeof(*left) + strlen(words) + 1);

	*left = (struct left_lock){ node_link(node)->subject, tree->task };
	stpcpy(left->words, words);
	if (inquest->left_locks.count == LEFT_MOST)
		inquest_free(inquest);
	free(map_put(&inquest->left_locks, node_link(node)->object, left));
	free(words);
	free(place);
}

void inquest_add_tree(struct inquest *inquest, const struct tree *tree)
{
	for (const struct node *node = node_end(tree->nodes) - 1; node->depth == 1 && !node_is_call(node); node--)
		if (node_link(node) && (ks_link_kind(node_link(node)) == KS_LINK_MUTEX ||
					ks_link_kind(node_link(node)) == KS_LINK_RWSEM))
			add_left_lock(inquest, tree, node);
}

void inquest_free(struct inquest *inquest)
{
	map_free(&inquest->left_locks, free);
}

static bool is_task(uint64_t owner)
{
	return (int64_t)owner < 0 && !(owner & OWNER_ZEROES);
}

/* No lock is held across these. */
static bool is_outside_kernel(const struct suspect *owner)
{
	enum purpose purpose = syscall_purpose(owner->call);

	return owner->state == 'T' || owner->state == 'Z' || owner->state == 'I' || purpose == PURPOSE_SLEEP ||
	       purpose == PURPOSE_JOIN;
}

static bool is_younger_than_us(struct objects *objects, uint64_t task)
{
	return object_number(objects, task, "task_struct.start_time") >=
	       object_number(objects, object_of_task(objects, getpid(), getpid()), "task_struct.start_time");
}

/* The lock has only the address of a task_struct, which a new task gets once the owner has exited. */
static void name_owner(const struct suspect *waiter, uint64_t task, struct blocker *blocker)
{
	struct objects *objects = waiter->inquest->objects;
	const struct left_lock *left = map_get(&waiter->inquest->left_locks, blocker->lock);
	uint32_t pid = object_number(objects, task, "task_struct.tgid");
	uint32_t tid = object_number(objects, task, "task_struct.pid");
	struct suspect owner = suspect_read(waiter->inquest, pid, tid);
	bool lives = owner.state && object_of_task(objects, pid, tid) == task;
	char *activity = suspect_activity(&owner);

	if (left && left->owner == task) {
		lives &= tid == left->task.tid;
		blocker->holder = left->task;
		blocker->is_sole = lives;
		blocker->rest = xasprintf("which %s-%u left held when %s%s", left->task.comm, left->task.tid,
					  left->words, lives ? "" : "; that task has exited");
	} else if (!lives || pid == (uint32_t)getpid() || (is_outside_kernel(&owner) && is_younger_than_us(objects, task))) {
		blocker->rest = xstrdup("whose owner returned to user space with it held, and is not known any more");
	} else if (tid == waiter->task.tid) {
		blocker->rest = xstrdup("which it holds itself, unless it only has the place of an owner that exited with it");
	} else if (is_outside_kernel(&owner)) {
		blocker->holder = owner.task;
		blocker->rest = xasprintf("whose owner returned to user space with it held: %s-%u, or a task that has exited and whose place that has",
					  owner.task.comm, tid);
	} else {
		blocker->holder = owner.task;
		blocker->is_sole = true;
		blocker->rest = xasprintf("which %s-%u holds; that %s", owner.task.comm, tid, activity);
	}
	free(activity);
	suspect_free(&owner);
}

static bool is_mutex(const struct suspect *suspect, uint64_t lock, struct blocker *blocker)
{
	uint64_t owner = object_number(suspect->inquest->objects, lock, "mutex.owner");

	if (!(owner & MUTEX_WAITERS) || !is_task(owner))
		return false;
	*blocker = (struct blocker){ .kind = BLOCKER_MUTEX, .what = xstrdup("a mutex"), .lock = lock };
	name_owner(suspect, owner & ~OWNER_FLAGS, blocker);
	return true;
}

static bool is_in_mutex(const struct suspect *suspect, uint64_t head, struct blocker *blocker)
{
	return is_mutex(suspect, head - object_offset(suspect->inquest->objects, "mutex.wait_list"), blocker);
}

/* Of its readers an rwsem knows only the last to come, which may have left. */
static void name_readers(const struct suspect *suspect, uint64_t task, uint64_t readers, struct blocker *blocker)
{
	struct objects *objects = suspect->inquest->objects;
	const struct left_lock *left = map_get(&suspect->inquest->left_locks, blocker->lock);
	struct suspect last = suspect_read(suspect->inquest, object_number(objects, task, "task_struct.tgid"),
					   object_number(objects, task, "task_struct.pid"));
	char *activity = suspect_activity(&last);

	if (left && left->owner == task) {
		name_owner(suspect, task, blocker);
	} else if (last.state && last.call && last.task.tid != suspect->task.tid && !is_outside_kernel(&last) &&
		   object_of_task(objects, last.task.pid, last.task.tid) == task) {
		blocker->holder = last.task;
		blocker->rest = xasprintf("which is held for reading %llu time%s; the last to take it was %s-%u, which %s",
					  (unsigned long long)readers, plural(readers), last.task.comm, last.task.tid,
					  activity);
	} else {
		blocker->rest = xasprintf("which is held for reading %llu time%s; it does not record by whom",
					  (unsigned long long)readers, plural(readers));
	}
	free(activity);
	suspect_free(&last);
}

static bool is_in_rwsem(const struct suspect *suspect, uint64_t head, struct blocker *blocker)
{
	struct objects *objects = suspect->inquest->objects;
	uint64_t lock = head - object_offset(objects, "rw_semaphore.wait_list");
	uint64_t count = object_number(objects, lock, "rw_semaphore.count"), readers = count >> RWSEM_READER_SHIFT;
	uint64_t owner = object_number(objects, lock, "rw_semaphore.owner");

	if (!(count & RWSEM_WAITERS) || readers >= READERS_MOST || (count & RWSEM_WRITER) == !!readers ||
	    !!readers != (owner & RWSEM_BY_READER) || (!readers && !is_task(owner)))
		return false;
	*blocker = (struct blocker){ .kind = BLOCKER_RWSEM, .what = xstrdup("an rwsem"), .lock = lock };
	if (readers)
		name_readers(suspect, owner & ~OWNER_FLAGS, readers, blocker);
	else
		name_owner(suspect, owner & ~OWNER_FLAGS, blocker);
	return true;
}

/* /proc leaves a lock's own functions out of a stack, so it is the lock's words that tell which it is. */
bool find_lock_owner(const struct suspect *suspect, struct blocker *blocker)
{
	struct objects *objects = suspect->inquest->objects;
	uint64_t self = object_of_task(objects, suspect->task.pid, suspect->task.tid);

	return is_mutex(suspect, object_number(objects, self, "task_struct.blocked_on"), blocker) ||
	       suspect_visit_queues(suspect, "rwsem_waiter.list", "rwsem_waiter.task", is_in_rwsem, blocker) ||
	       suspect_visit_queues(suspect, "mutex_waiter.list", "mutex_waiter.task", is_in_mutex, blocker);
}

static bool is_in_frozen_mount(const struct suspect *suspect, uint64_t head, struct blocker *blocker)
{
	struct objects *objects = suspect->inquest->objects;
	uint64_t lock = head - object_offset(objects, "percpu_rw_semaphore.waiters.head");

	for (unsigned int level = 0; level < FREEZE_LEVELS; level++) {
		uint64_t sb = lock - level * object_size(objects, "percpu_rw_semaphore") -
			      object_offset(objects, "super_block.s_writers.rw_sem");
		char *mount;

		if (object_number(objects, object_number(objects, sb, "super_block.s_root"), "dentry.d_sb") != sb ||
		    !object_number(objects, sb, "super_block.s_writers.frozen"))
			continue;
		mount = mount_in_words(suspect, sb);
		*blocker = (struct blocker){
			.kind = BLOCKER_FROZEN, .what = xasprintf("the file system on %s", mount),
			.rest = xstrdup("which is frozen; 'fsfreeze --unfreeze' thaws it"),
		};
		free(mount);
		return true;
	}
	return false;
}

bool find_frozen_mount(const struct suspect *suspect, struct blocker *blocker)
{
	return suspect_visit_queues(suspect, "wait_queue_entry.entry", "wait_queue_entry.private",
				    is_in_frozen_mount, blocker);
}
