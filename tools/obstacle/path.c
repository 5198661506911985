// SPDX-License-Identifier: GPL-2.0
/* The component of a path that a call failed at, with its mode and owner. */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>

#include "explain/scope.h"
#include "grounds.h"
#include "stream/datum.h"

/* The kernel's MAY_* and S_*, which have not changed since they came. */
enum { MAY_EXEC = 1, MAY_WRITE = 2, MAY_READ = 4 };
enum { INODE_APPEND = 4, INODE_IMMUTABLE = 8 };

char *path_up_to(const struct inquiry *inquiry, const char *name)
{
	size_t length = strlen(name);
	char *found = NULL;

	for (size_t i = 0; length && i < inquiry->paths->count; i++) {
		const char *path = inquiry->paths->items[i];

		for (const char *at = path; (at = strstr(at, name)); at++) {
			if ((at != path && at[-1] != '/') || !strchr("/", at[length]))
				continue;
			/* With two components of that name, either may be the one. */
			if (found && (strlen(found) != (size_t)(at + length - path) ||
				      strncmp(found, path, strlen(found)) != 0)) {
				free(found);
				return NULL;
			}
			free(found);
			found = xstrndup(path, at + length - path);
		}
	}
	return found;
}

static const struct node *ancestor(const struct node *node, const char *function)
{
	while (node && !is_call_of(node, function))
		node = node->parent;
	return node;
}

/* The name of the dentry that @call was given, to be freed; or NULL. */
static char *dentry_name(const struct node *node)
{
	struct datum name;
	struct call call;

	node_call(&(struct tree){}, node, &call);
	for (unsigned int i = 0; i < node->probe->nr_args; i++) {
		const struct parameter *parameter = probe_parameter(node->probe, i);

		if (parameter && parameter->declared && strstr(parameter->declared, "struct dentry *") &&
		    call_meaning(&call, i, &name))
			return xstrndup(name.saved.bytes, name.saved.length);
	}
	return NULL;
}

/* The component that a walk had last stepped into by the time of @node, to be freed; or NULL. */
static char *last_step(const struct node *walk, const struct node *node)
{
	for (; walk && node > walk; node--)
		if (node_is_call(node) && !strncmp(node->probe->function, "step_into", strlen("step_into")))
			return dentry_name(node);
	return NULL;
}

/* The root of a mount is called "/", so the walk or the call's path has to name it. */
static char *name_mount_root(const struct inquiry *inquiry, const struct node *check, bool is_parent)
{
	const struct node *walk = ancestor(check, "link_path_walk");
	char *name, *path;

	if (walk) {
		name = last_step(walk, check);
		path = name ? path_up_to(inquiry, name) : NULL;
		free(name);
		return path;
	}
	if (inquiry->paths->count != 1)
		return NULL;
	name = xstrdup(inquiry->paths->items[0]);
	path = xstrdup(is_parent ? dirname(name) : name);
	free(name);
	return path;
}

/* For a @check that has an inode's clues. To be freed; NULL if it has no name. */
static char *name_inode(const struct inquiry *inquiry, const struct node *check, uint64_t mode,
			bool is_parent)
{
	char *name = clue_string(check, "name"), *path = NULL;
	uint64_t links = 1;

	if (name && strcmp(name, "/") != 0)
		path = path_up_to(inquiry, name);
	else if (name)
		path = name_mount_root(inquiry, check, is_parent);
	/* A file with several names may have been reached by another. */
	clue_number(check, "links", &links);
	if (!path && name && strcmp(name, "/") != 0 && (S_ISDIR(mode) || links == 1))
		return name;
	free(name);
	return path;
}

/* "the directory "/root"", to be freed. */
static char *describe_inode(const char *path, uint64_t mode)
{
	const char *noun = S_ISDIR(mode) ? "directory" : S_ISCHR(mode) || S_ISBLK(mode) ? "device" :
			   S_ISSOCK(mode) ? "socket" : "file";

	return path ? xasprintf("the %s \"%s\"", noun, path) : xasprintf("a %s on the way", noun);
}

/* The ids that the check was made with, which access(2) and overlayfs change. To be freed. */
static char *describe_caller(const struct grounds *grounds, const struct node *check)
{
	const struct ks_rec_caller *caller = grounds->caller;
	uint64_t uid = caller ? caller->fsuid : 0, gid = caller ? caller->fsgid : 0;
	bool known = caller;
	char *text, *more;

	for (const struct node *node = check; node < node_end(check); node++)
		known |= clue_number(node, "fsuid", &uid) && clue_number(node, "fsgid", &gid);
	if (!known)
		return xstrdup("the caller");

	text = xasprintf("uid %" PRIu64 ", gid %" PRIu64, uid, gid);
	for (uint32_t i = 0; caller && uid == caller->fsuid && i < caller->nr_groups && i <= KS_NR_GROUPS;
	     i++) {
		if (i < KS_NR_GROUPS)
			more = xasprintf("%s%s%u", text, i ? "," : ", groups ", caller->groups[i]);
		else
			more = xasprintf("%s,...", text);
		free(text);
		text = more;
	}
	more = xasprintf("the caller (%s)", text);
	free(text);
	return more;
}

static const char *verb_of(uint64_t mask, uint64_t mode)
{
	if (mask & MAY_WRITE)
		return mask & MAY_READ ? "read and write" : "write to";
	if (mask & MAY_EXEC)
		return S_ISDIR(mode) ? "search" : "execute";
	return "read";
}

/* Root in a user namespace overrides only the modes of files whose ids are mapped there. */
static bool is_capable_in_vain(const struct node *check)
{
	for_each_child(child, check)
		if (is_call_of(child, "capable_wrt_inode_uidgid"))
			for (const struct node *node = child; node < node_end(child); node++)
				if (is_call_of(node, "security_capable") && !node_failed(node))
					return true;
	return false;
}

/* @rule says who may, if that is not a matter of the mode alone. */
static void add_inode(struct obstacles *obstacles, const struct grounds *grounds,
		      const struct node *check, uint64_t mask, const char *verb, const char *rule)
{
	uint64_t mode, uid, gid, acl = 0;
	char *path, *inode, *caller;

	if (!clue_number(check, "mode", &mode) || !clue_number(check, "uid", &uid) ||
	    !clue_number(check, "gid", &gid))
		return;
	clue_number(check, "acl", &acl);
	path = name_inode(grounds->inquiry, check, mode, mask & MAY_WRITE && mask & MAY_EXEC);
	inode = describe_inode(path, mode);
	caller = describe_caller(grounds, check);
	if (is_capable_in_vain(check))
		rule = "; its capabilities do not count, as those ids are not mapped in its user namespace";
	obstacles_add(obstacles, OBSTACLE_PATH, path ?: "",
		      "%s may not %s %s, which has mode %04o%s and owner %" PRIu64 ":%" PRIu64 "%s", caller,
		      verb ?: verb_of(mask, mode), inode, (unsigned int)mode & ALLPERMS,
		      is_kernel_address(acl) ? ", an ACL" : "", uid, gid, rule);
	free(caller);
	free(inode);
	free(path);
}

static void find_attribute(struct obstacles *obstacles, const struct inquiry *inquiry)
{
	const struct node *origin = inquiry->cause->origin;
	uint64_t flags;

	if (inquiry->error != EPERM || !clue_number(origin, "inode_flags", &flags))
		return;
	/* inode_permission() makes the errno itself only for the first. */
	if (flags & INODE_IMMUTABLE)
		obstacles_add(obstacles, OBSTACLE_PATH, "immutable",
			      "the %s is immutable; 'lsattr -d' shows that, and 'chattr -i' ends it",
			      is_call_of(origin, "may_delete") ? "file" : "file or its directory");
	else if (flags & INODE_APPEND && is_call_of(origin, "may_delete"))
		obstacles_add(obstacles, OBSTACLE_PATH, "append-only",
			      "the file is append-only; 'lsattr -d' shows that, and 'chattr -a' ends it");
}

static void find_missing(struct obstacles *obstacles, const struct inquiry *inquiry)
{
	const struct node *origin = inquiry->cause->origin;
	bool absent = inquiry->error == ENOENT;
	char *name, *path;

	if (node_value(origin).outcome != inquiry->error)
		return;
	if (absent)
		name = last_step(origin->parent, origin);
	else
		name = is_call_of(origin, "link_path_walk") ? last_step(origin, node_end(origin) - 1) : NULL;
	if (!name || (absent && strncmp(origin->probe->function, "step_into", strlen("step_into")) != 0)) {
		free(name);
		return;
	}
	path = path_up_to(inquiry, name);
	obstacles_add(obstacles, OBSTACLE_PATH, path ?: name, "\"%s\"%s %s", path ?: name,
		      path ? "" : ", a component on the way,", absent ? "does not exist" : "is no directory");
	free(path);
	free(name);
}

void find_path(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct node *mode = grounds_find(grounds, "generic_permission");
	const struct node *owner = grounds_find(grounds, "inode_owner_or_capable");
	const struct node *sticky = grounds_find(grounds, "__check_sticky");
	const struct inquiry *inquiry = grounds->inquiry;

	/* The clues of a call that came without its nodes are those of another path. */
	if (inquiry->root != tree_root(inquiry->cause->tree))
		return;
	/* generic_permission(idmap, inode, mask) */
	if (mode && node_value(mode).outcome == EACCES)
		add_inode(obstacles, grounds, mode, call_argument(mode, 2), NULL, "");
	else if (owner && !node_value(owner).bits)
		add_inode(obstacles, grounds, owner, 0, "change", "; only its owner may");
	else if (sticky && node_value(sticky).bits)
		add_inode(obstacles, grounds, sticky, 0, "remove or replace",
			  "; its directory is sticky, so only an owner may");
	else if (inquiry->error == ENOENT || inquiry->error == ENOTDIR)
		find_missing(obstacles, inquiry);
	else
		find_attribute(obstacles, inquiry);
}
