// SPDX-License-Identifier: GPL-2.0
/* Recordings depend on the names of clues and on what they mean, so rows can only be added. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "clues.h"
#include "lib/names.h"
#include "members.h"
#include "stream/clues.h"

/* Of several with one name, the first that the kernel has is saved. A list ends with NULL. */
struct clue {
	const char *name;
	const char *steps;
};

static const struct clue of_inode[] = {
	{ "mode", "->i_mode" },
	{ "uid", "->i_uid" },
	{ "gid", "->i_gid" },
	{ "acl", "->i_acl" },
	{ "links", "->i_nlink" },
	{ "name", "->i_dentry.first@dentry:d_u.d_name.name" },
	{ "name", "->i_dentry.first@dentry:d_alias.d_name.name" },
	{},
};

static const struct clue of_inode_flags[] = {
	{ "inode_flags", "->i_flags" },
	{ "sb_flags", "->i_sb->s_flags" },
	{},
};

/* Of a struct vfsmount. */
static const struct clue of_mount[] = {
	{ "mount", "" },
	{ "mount_id", "@mount:mnt.mnt_id" },
	{ "mount_flags", "->mnt_flags" },
	{ "mount_point", "@mount:mnt.mnt_mountpoint->d_name.name" },
	{ "sb", "->mnt_sb" },
	{ "sb_dev", "->mnt_sb->s_dev" },
	{ "sb_flags", "->mnt_sb->s_flags" },
	{ "sb_type", "->mnt_sb->s_type->name" },
	{},
};

/* Of a struct dentry. */
static const struct clue of_entry[] = {
	{ "mode", "->d_inode->i_mode" },
	{ "name", "->d_name.name" },
	{ "sb_iflags", "->d_sb->s_iflags" },
	{},
};

static const struct clue of_mapping[] = {
	{ "start", "->vm_start" },
	{ "end", "->vm_end" },
	{ "vm_flags", "->vm_flags" },
	{ "page_offset", "->vm_pgoff" },
	{ "file_size", "->vm_file->f_inode->i_size" },
	{ "name", "->vm_file->f_path.dentry->d_name.name" },
	{ "sb_type", "->vm_file->f_inode->i_sb->s_type->name" },
	{},
};

static const struct clue of_cred[] = {
	{ "fsuid", "->fsuid" },
	{ "fsgid", "->fsgid" },
	{ "own_level", "->user_ns->level" },
	{},
};

#define UCOUNT(type) { "max" #type, "->ucount_max[" #type "]" }

static const struct clue of_user_ns[] = { { "level", "->level" }, {} };
static const struct clue of_ucounts[] = {
	{ "level", "->level" }, UCOUNT(0), UCOUNT(1), UCOUNT(2), UCOUNT(3), UCOUNT(4), UCOUNT(5),
	UCOUNT(6), UCOUNT(7), UCOUNT(8), UCOUNT(9), UCOUNT(10), UCOUNT(11), {},
};

/* Of a cgroup's css for pids, and as many of its ancestors as can be reached. */
#define PIDS(level, css) \
	{ "limit" #level, css "@pids_cgroup:css.limit" }, \
	{ "count" #level, css "@pids_cgroup:css.counter" }, \
	{ "cgroup" #level, css "->cgroup->kn->name" }

static const struct clue of_pids[] = {
	PIDS(0, ""), PIDS(1, "->parent"), PIDS(2, "->parent->parent"),
	PIDS(3, "->parent->parent->parent"), {},
};

static const struct clue of_block_device[] = { { "block_device", "->bd_dev" }, {} };
static const struct clue of_device_file[] = { { "character_device", "->i_rdev" }, {} };

static const struct clue of_bio[] = {
	{ "status", "->bi_status" },
	{ "device", "->bi_bdev->bd_disk->disk_name" },
	{},
};

static const struct clue of_packet[] = { { "device", "->dev->name" }, {} };
static const struct clue of_hook[] = { { "in", "->in->name" }, { "out", "->out->name" }, {} };
static const struct clue of_socket[] = { { "error", "->sk_err" }, {} };
static const struct clue of_listener[] = {
	{ "waiting", "->sk_ack_backlog" }, { "backlog", "->sk_max_ack_backlog" }, {},
};

static const struct clue of_file_system[] = { { "sb", "->i_sb" }, {} };
static const struct clue of_pages[] = { { "pages", "" }, {} };
static const struct clue of_driver[] = { { "driver", "->name" }, { "bus", "->bus->name" }, {} };
static const struct clue of_device[] = { { "device", "->kobj.name" }, { "bus", "->bus->name" }, {} };

static const struct clue_row {
	const char *name;		/* of a function, or the type of any function's parameter */
	unsigned int argument;		/* from 1; 0 for a type */
	const struct clue *clues;
	const char *steps;		/* from the argument to the clues' struct, or NULL */
	const char *index;		/* an enumerator that follows @steps in brackets, or NULL */
} functions[] = {
	{ "generic_permission", 2, of_inode, NULL, NULL },
	{ "inode_owner_or_capable", 2, of_inode, NULL, NULL },
	{ "__check_sticky", 3, of_inode, NULL, NULL },
	{ "inode_permission", 2, of_inode_flags, NULL, NULL },
	{ "may_delete", 3, of_inode_flags, "->d_inode", NULL },
	{ "mnt_want_write", 1, of_mount, NULL, NULL },
	{ "path_noexec", 1, of_mount, "->mnt", NULL },
	{ "may_open", 2, of_mount, "->mnt", NULL },
	{ "may_open", 2, of_entry, "->dentry", NULL },
	{ "vfs_write", 1, of_mount, "->f_path.mnt", NULL },
	{ "vfs_write", 1, of_entry, "->f_path.dentry", NULL },
	{ "vfs_read", 1, of_file_system, "->f_inode", NULL },
	{ "vfs_fallocate", 1, of_mount, "->f_path.mnt", NULL },
	{ "vfs_fallocate", 1, of_entry, "->f_path.dentry", NULL },
	{ "make_kuid", 1, of_user_ns, NULL, NULL },
	{ "make_kgid", 1, of_user_ns, NULL, NULL },
	{ "path_umount", 1, of_mount, "->mnt", NULL },
	{ "handle_mm_fault", 1, of_mapping, NULL, NULL },
	{ "cap_capable", 1, of_cred, NULL, NULL },
	{ "cap_capable", 2, of_user_ns, NULL, NULL },
	{ "inc_ucount", 1, of_ucounts, NULL, NULL },
	{ "pids_can_fork", 2, of_pids, "->subsys", "pids_cgrp_id" },
	{ "chrdev_open", 1, of_device_file, NULL, NULL },
	{ "bio_endio", 1, of_bio, NULL, NULL },
	{ "file_check_and_advance_wb_err", 1, of_pages, "->f_mapping", NULL },
	{ "filemap_check_errors", 1, of_pages, NULL, NULL },
	{ "sk_skb_reason_drop", 2, of_packet, NULL, NULL },
	{ "kfree_skb_reason", 1, of_packet, NULL, NULL },
	{ "kfree_skb_list_reason", 1, of_packet, NULL, NULL },
	{ "dev_kfree_skb_any_reason", 1, of_packet, NULL, NULL },
	{ "__dev_kfree_skb_any", 1, of_packet, NULL, NULL },
	{ "ip_rcv", 1, of_packet, NULL, NULL },
	{ "ipv6_rcv", 1, of_packet, NULL, NULL },
	{ "ip_local_deliver", 1, of_packet, NULL, NULL },
	{ "ip6_input", 1, of_packet, NULL, NULL },
	{ "nf_hook_slow", 2, of_hook, NULL, NULL },
	{ "sk_error_report", 1, of_socket, NULL, NULL },
	{ "tcp_conn_request", 3, of_listener, NULL, NULL },
	{ "really_probe", 1, of_device, NULL, NULL },
	{ "device_add", 1, of_device, NULL, NULL },
	{ "driver_register", 1, of_driver, NULL, NULL },
	/* Kernels differ in where it has the mapping. */
	{ "bad_area_access_error", 4, of_mapping, NULL, NULL },
	{ "bad_area_access_error", 5, of_mapping, NULL, NULL },
}, types[] = {
	{ "struct block_device *", 0, of_block_device, NULL, NULL },
	{ "struct gendisk *", 0, of_block_device, "->part0", NULL },
	{ "struct mapped_device *", 0, of_block_device, "->disk->part0", NULL },
};

static bool is_same(const char *a, const char *b)
{
	return a && *a == *b && !strcmp(a, b);
}

/* The row of @prototype's first parameter that has one, and that parameter's number; or NULL. */
static const struct clue_row *typed_row(const struct prototype *prototype, unsigned int *argument)
{
	for (*argument = 1; *argument <= prototype->nr_args; ++*argument)
		for (size_t i = 0; i < ARRAY_SIZE(types); i++)
			if (is_same(prototype->args[*argument - 1].declared, types[i].name))
				return &types[i];
	return NULL;
}

bool has_clues(const char *function, const struct prototype *prototype)
{
	/* Every function of the kernel is asked about. */
	static struct names listed;

	if (!listed.by_hash.count)
		for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
			names_intern(&listed, functions[i].name);
	return (function && names_have(&listed, function)) ||
	       typed_row(prototype, &(unsigned int){ 0 });
}

/* To be freed; NULL if the kernel lacks the enumerator. */
static char *steps_to_struct(const struct clue_row *row, const struct btf *btf)
{
	struct ks_value index;

	if (!row->index)
		return xstrdup(row->steps ?: "");
	if (enumerator_search(btf, 1, row->index, &index) != 1)
		return NULL;
	return xasprintf("%s[%" PRIu64 "]", row->steps, (uint64_t)index.bits);
}

static void add_row(struct fields *fields, const struct scope *scope, const struct clue_row *row,
		    unsigned int argument)
{
	const char expression[] = { 'a', 'r', 'g', (char)('0' + argument), '\0' };
	char *first = steps_to_struct(row, scope->btf);
	struct mistake mistake = {};
	const char *added = "";

	for (const struct clue *clue = row->clues; first && clue->name; clue++) {
		char *steps = xasprintf("%s%s", first, clue->steps);
		char *name = xasprintf("$%u.%c%s", argument, CLUE_MARK, clue->name);
		struct access access;

		if (strcmp(clue->name, added) != 0 &&
		    !access_resolve(&access, scope, expression, steps, WISH_ANY, &mistake)) {
			fields_add(fields, name, &access);
			access_free(&access);
			added = clue->name;
		}
		free(name);
		free(steps);
	}
	free(mistake.reason);
	free(first);
}

void fields_add_clues(struct fields *fields, const struct scope *scope)
{
	const struct clue_row *typed;
	unsigned int argument;

	if (!scope->declaration)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if (is_same(scope->function, functions[i].name))
			add_row(fields, scope, &functions[i], functions[i].argument);
	typed = typed_row(scope->prototype, &argument);
	if (typed)
		add_row(fields, scope, typed, argument);
}
