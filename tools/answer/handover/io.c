// SPDX-License-Identifier: GPL-2.0
/* Errors that come back from block devices: to the call that waits for a bio, or through its file. */
#include <errno.h>
#include <string.h>

#include "obstacle/grounds.h"
#include "remote.h"

/* They end the bios that a driver or a layer tells them to. */
static const char *const block_core[] = { "bio_", "__bio_", "blk_", "__blk_", "req_bio_", NULL };
static const char *const page_core[] = { "mapping_set_error", "__filemap_set_wb_err", NULL };

int32_t io_errno(const struct sighting *error)
{
	uint64_t status;

	return clue_number(error->spot.node, "status", &status) ? ks_blk_status_errno(status) : 0;
}

static bool makes_status(const struct node *node)
{
	return node_has_errno(node) && ks_type_is_status(node->probe->ret);
}

static bool has_bad_status(const struct node *node)
{
	return makes_status(node) && !is_call_of(node, "errno_to_blk_status");
}

/* The last sibling before @node that @matches, or NULL. */
static const struct node *sibling_before(const struct node *node, bool (*matches)(const struct node *node))
{
	const struct node *found = NULL;

	for (const struct node *child = node->parent ? node_first_child(node->parent) : node; child != node;
	     child = node_next_sibling(child))
		if (node_is_callee(child) && matches(child))
			found = child;
	return found;
}

/* A lookup that finds nothing, a lock that is busy, or I/O that goes on, fails no request. */
static bool has_hard_error(const struct node *node)
{
	int32_t error = node_value(node).outcome;

	return node_has_errno(node) && error != ENOENT && error != EAGAIN && error != EIOCBQUEUED &&
	       !is_call_of(node, "blk_status_to_errno");
}

/* The last failure before @time_ns in the innermost call that was open then and had one; or NULL. */
static const struct node *failure_before(const struct tree *tree, uint64_t time_ns)
{
	const struct node *failed = NULL;

	for (size_t i = 1; i < tree->nr_nodes; i++)
		if (tree->nodes[i].entry_ns <= time_ns && time_ns <= tree->nodes[i].return_ns)
			failed = sibling_before(&tree->nodes[i], has_hard_error) ?: failed;
	return failed;
}

/* A driver that fails a request completes it as any other, as loop does after its file's write. */
static bool blame_completer(const struct sightings *sightings, struct tree *own, const struct node *end,
			    struct remote *remote)
{
	const struct ks_rec_link *bio, *request;
	const struct node *failed;
	struct tree *tree;

	/* A request goes by the first of its bios. */
	while (end->parent && !call_link(end, KS_LINK_REQUEST))
		end = end->parent;
	bio = node_link(call_link(end, KS_LINK_BIO));
	request = node_link(call_link(end, KS_LINK_REQUEST));
	/* An older one is from the bio's last use. */
	if (!bio || !request || request->from_ns < bio->from_ns)
		return false;
	tree = own && own->id == request->from ? own : sightings_tree(sightings, request->from);
	failed = tree ? failure_before(tree, request->from_ns) : NULL;
	if (!failed || failed->entry_ns < bio->from_ns)
		return false;
	remote_at_failure(remote, tree, failed);
	remote->joint.kinds = request->kinds;
	return true;
}

/* A layer that refuses a bio at once may end it later in the same call, as device mapper does. */
static const struct node *first_refusal(const struct tree *tree, const struct node *end)
{
	const struct node *scope = NULL;

	for (const struct node *node = end->parent; node; node = node->parent)
		if (call_has_argument(node, call_argument(end, 0)))
			scope = node;
	for (const struct node *node = scope; node && node < end; node++)
		if (!node_contains(node, end) && (has_bad_status(node) || node_role(tree, node) == ROLE_IO_ERROR))
			return node;
	return end;
}

/* A function that is told a bad status only passes it on. */
static bool passes_status_on(const struct node *call)
{
	for (unsigned int i = 0; i < call->probe->nr_args; i++)
		if (call->probe->args[i] == KS_TYPE_BLK_STATUS && ks_blk_status_errno((uint8_t)call_argument(call, i)))
			return true;
	return is_helper(call->probe->function, block_core);
}

/* The call from which @node's caller got a bad status, as such or as an errno; or NULL. */
static const struct node *source_of_status(const struct node *node)
{
	const struct node *source = sibling_before(node, makes_status), *failed;

	if (!source || has_bad_status(source))
		return source;
	failed = sibling_before(source, has_hard_error);
	return failed && node_value(failed).outcome == -(int32_t)call_argument(source, 0) ? failed : NULL;
}

void remote_at_io_error(const struct sightings *sightings, struct tree *own, struct sighting *error,
			struct remote *remote)
{
	struct tree *tree = error->spot.tree;
	const struct node *end = error->spot.node, *first;

	error->used = true;
	remote->joint.kinds = error->link->kinds;
	/* The bios of the layers above end inside that of the lowest. */
	for (const struct node *node = end; node; node = node->parent)
		if (node_role(tree, node) == ROLE_IO_ERROR)
			end = node;
	first = first_refusal(tree, end);
	remote_name_device(remote, has_bad_status(first) ? end : first, "device");
	if (has_bad_status(first)) {
		remote_at_failure(remote, tree, first);
		return;
	}
	if (blame_completer(sightings, own, first, remote))
		return;
	while (!source_of_status(first) && first->parent && passes_status_on(first->parent))
		first = first->parent;
	if (source_of_status(first))
		remote_at_failure(remote, tree, source_of_status(first));
	else
		remote_at_caller(remote, (struct spot){ tree, first }, block_core);
}

/* A file system says EIO, or turns read-only, for any status but those that only mean "not so". */
static bool may_give(const struct sighting *error, int32_t wanted)
{
	int32_t own = io_errno(error);

	return own == wanted || ((wanted == EIO || wanted == EROFS) && own && own != EAGAIN && own != EOPNOTSUPP);
}

/* Of the bios that a call has caused, the first to fail is the lowest. */
static struct sighting *first_error_of(const struct question *question, uint64_t call, uint64_t time_ns)
{
	struct sighting *first = NULL;

	for_each_sighting(error, question->sightings)
		if (error->role == ROLE_IO_ERROR && ks_link_kind(error->link) == KS_LINK_BIO &&
		    error->link->call == call && sighting_time(error) < time_ns && may_give(error, question->error) &&
		    (!first || sighting_time(error) < sighting_time(first)))
			first = error;
	return first;
}

/* Then the bio was a part of reporting the error, as when a file system notes it in its superblock. */
static bool has_complained_by(const struct node *call, uint64_t time_ns)
{
	for (const struct node *node = call; node < node_end(call); node++)
		if (node->kind == KS_NODE_MESSAGE)
			return node->entry_ns < time_ns;
	return false;
}

bool remote_of_io(const struct question *question, struct remote *remote)
{
	const struct node *reader = question->cause->origin;
	struct sighting *error = first_error_of(question, question->own->id, reader->return_ns);

	if (!error || ks_type_is_status(reader->probe->ret) || has_complained_by(reader, error->link->call_ns))
		return false;
	remote_at_io_error(question->sightings, question->own, error, remote);
	return true;
}

/* The last error to be stored for the file that the origin has asked about. */
static struct sighting *file_error(const struct question *question, uint64_t pages)
{
	struct sighting *last = NULL;

	for_each_sighting(error, question->sightings)
		if (error->role == ROLE_FILE_ERROR && call_argument(error->spot.node, 0) == pages &&
		    sighting_time(error) < question->cause->origin->return_ns &&
		    (!last || sighting_time(error) > sighting_time(last)))
			last = error;
	return last;
}

bool file_error_is_older(const struct question *question)
{
	uint64_t pages;

	return clue_number(question->cause->origin, "pages", &pages) && !file_error(question, pages) &&
	       !question->sightings->has_forgotten && !question->analysis->some_probed;
}

/* The bio in whose end a file's error was stored: at once, or by work that its end queued. */
static struct sighting *error_around(const struct sightings *sightings, const struct sighting *stored)
{
	const struct ks_rec_link *work = node_link(tree_link(stored->spot.tree));

	for_each_sighting(error, sightings) {
		const struct node *end = error->spot.node;

		if (error->role != ROLE_IO_ERROR)
			continue;
		if (error->spot.tree == stored->spot.tree ? node_contains(end, stored->spot.node) :
		    work && work->from == error->spot.tree->id && end->entry_ns <= work->from_ns &&
		    work->from_ns <= end->return_ns)
			return error;
	}
	return NULL;
}

static bool is_given_above(const struct node *node, uint64_t bio)
{
	return node && (call_has_argument(node, bio) || is_given_above(node->parent, bio));
}

/* With no bio of the run's behind it: a file system's own error, or that of somebody else's bio. */
static void blame_storer(const struct sighting *stored, struct remote *remote)
{
	const struct node *failed = sibling_before(above_helpers(stored->spot.node, page_core), has_hard_error);
	const struct stack *stack = stored->spot.node->stack;
	size_t index = 0;

	remote->joint.kinds = stored->link->kinds;
	if (failed) {
		remote_at_failure(remote, stored->spot.tree, failed);
		return;
	}
	for (size_t i = 1; !stored->spot.node->parent && i + 1 < stack->nr_frames; i++)
		if (stack->frames[i].function && is_helper(stack->frames[i].function, block_core) && !index &&
		    stack->frames[i + 1].function && !is_helper(stack->frames[i + 1].function, block_core))
			index = i + 1;
	if (index) {
		remote->spot.tree = tree_of_frame(stack, index, &stored->spot.tree->task, sighting_time(stored));
		remote->spot.node = tree_root(remote->spot.tree);
	} else {
		remote_at_caller(remote, stored->spot, page_core);
	}
	remote->passage.may_be_below = true;
}

bool remote_of_file(const struct question *question, struct remote *remote)
{
	struct sighting *stored, *error;
	bool is_inside;
	uint64_t pages;

	if (!clue_number(question->cause->origin, "pages", &pages))
		return false;
	stored = file_error(question, pages);
	if (!stored)
		return false;
	error = error_around(question->sightings, stored);
	is_inside = error;
	/* A file system may put that off until all bios of a batch have ended, as ext4 does. */
	for_each_sighting(earlier, question->sightings)
		if (!is_inside && earlier->role == ROLE_IO_ERROR && sighting_time(earlier) < sighting_time(stored) &&
		    is_given_above(stored->spot.node, call_argument(earlier->spot.node, 0)))
			error = earlier;
	/* A layer such as md or dm-crypt ends its bio in a thread, after the one below has failed. */
	for_each_sighting(lower, question->sightings)
		if (error && lower->role == ROLE_IO_ERROR && error->spot.tree->linked &&
		    lower->spot.tree->id == node_link(tree_link(error->spot.tree))->from &&
		    ks_link_kind(node_link(tree_link(error->spot.tree))) != KS_LINK_BIO)
			error = lower;
	if (error)
		remote_at_io_error(question->sightings, question->own, error, remote);
	else
		blame_storer(stored, remote);
	remote->joint.back = "the file's writeback error";
	return true;
}
