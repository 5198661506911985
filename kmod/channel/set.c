// SPDX-License-Identifier: GPL-2.0

#include <linux/glob.h>
#include <linux/jhash.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "lib/memory.h"
#include "parse/text.h"
#include "set.h"
#include "symbols/history.h"

#define MAX_SETS	64
#define MAX_MEMBERS	(1 << 18)
/* Each is tried on every function. */
#define MAX_GLOBS	4096
#define BLOCK_BYTES	SZ_4K

/* @member borrows the strings of @name. */
int ks_member_init(struct ks_member *member, const struct ks_spec_name *name, struct ks_error *err)
{
	*member = (struct ks_member){
		.module = name->module,
		.function = name->function,
		.address = name->address,
		.glob = ks_is_glob(name->function),
	};
	if (!name->module[0] || !strcmp(name->module, KS_VMLINUX) || ks_is_glob(name->module) ||
	    !ks_history_is_builtin(name->module))
		return 0;

	if (member->glob)
		return ks_fail(err, -EINVAL,
			       "%s is built into this kernel, which does not record which functions are its own: leave out '%s:'",
			       name->module, name->module);
	member->module = KS_VMLINUX;
	return 0;
}

/* A glob is tried on every function, and glob_match() is slow. Most begin with plain characters. */
static bool matches(const char *glob, const char *name)
{
	for (; ks_is_word_char(*glob); glob++, name++)
		if (*glob != *name)
			return false;
	if (!*glob)
		return !*name;
	return (glob[0] == '*' && !glob[1]) || glob_match(glob, name);
}

/* A name with no module means what was loaded when it was armed. */
bool ks_member_covers(const struct ks_member *member, const struct ks_text *text)
{
	if (!*member->module)
		return !text->is_new;
	return matches(member->module, *text->module ? text->module : KS_VMLINUX);
}

enum ks_match ks_member_match(const struct ks_member *member, const struct ks_text *text,
			      const char *function, unsigned long addr)
{
	if (member->glob ? !matches(member->function, function) :
			   strcmp(member->function, function))
		return KS_MATCH_NONE;
	if (!ks_member_covers(member, text))
		return KS_MATCH_NONE;
	if (member->address && member->address != addr)
		return KS_MATCH_NAMESAKE;
	if (member->omit)
		return KS_MATCH_OMITTED;
	if (member->glob)
		return KS_MATCH_GLOB;
	return member->address ? KS_MATCH_ADDRESS : KS_MATCH_NAME;
}

static struct hlist_head *chain_of(struct ks_set *set, const char *function)
{
	return &set->by_function[jhash(function, strlen(function), 0) %
				 HASH_SIZE(set->by_function)];
}

/* Gives the best match, and in @best the member: of equally good ones, the last added. */
enum ks_match ks_set_match(struct ks_set *set, const struct ks_text *text, const char *function,
			   unsigned long addr, const struct ks_member **best)
{
	struct hlist_head *chains[] = { chain_of(set, function), &set->globs };
	enum ks_match result = KS_MATCH_NONE;
	struct ks_member *member;

	for (size_t i = 0; i < ARRAY_SIZE(chains); i++) {
		hlist_for_each_entry(member, chains[i], chain) {
			enum ks_match match = ks_member_match(member, text, function, addr);

			if (match > KS_MATCH_NAMESAKE)
				member->found = true;
			if (match > result) {
				result = match;
				*best = member;
			}
		}
	}
	return result;
}

/**
 * ks_set_find() - look a set up
 * @sets: a channel's
 * @name: with its %
 *
 * Context: under ks_config_lock, which keeps the result alive.
 * Return: the set, or NULL.
 */
struct ks_set *ks_set_find(struct list_head *sets, const char *name)
{
	struct ks_set *set;

	list_for_each_entry(set, sets, node)
		if (!strcmp(set->name, name))
			return set;
	return NULL;
}

static struct ks_set *set_create(struct list_head *sets, const char *name, struct ks_error *err)
{
	struct ks_set *set;
	int nr = 0, ret;

	list_for_each_entry(set, sets, node)
		if (++nr == MAX_SETS)
			return ERR_PTR(ks_fail(err, -ENOSPC, "a channel has at most %d sets",
					       MAX_SETS));

	ret = ks_memory_charge(sizeof(*set), "remove some sets", err);
	if (ret)
		return ERR_PTR(ret);
	set = __vmalloc(sizeof(*set), KS_GFP | __GFP_ZERO);
	if (!set) {
		ks_memory_refund(sizeof(*set));
		return ERR_PTR(ks_fail_nomem(err));
	}

	set->bytes = sizeof(*set);
	strscpy(set->name, name, sizeof(set->name));
	INIT_LIST_HEAD(&set->members);
	list_add_tail(&set->node, sets);
	return set;
}

/* Members are only freed together, and kmalloc() would round each up by a third. */
struct ks_member_block {
	struct ks_member_block *previous;
	size_t used;
	char bytes[];
};

static struct ks_member *member_alloc(struct ks_set *set, size_t bytes, struct ks_error *err)
{
	struct ks_member_block *block = set->block;
	int ret;

	bytes = ALIGN(bytes, __alignof__(struct ks_member));
	if (!block || sizeof(*block) + block->used + bytes > BLOCK_BYTES) {
		ret = ks_memory_charge(BLOCK_BYTES, "name fewer functions", err);
		if (ret)
			return ERR_PTR(ret);
		block = kmalloc(BLOCK_BYTES, KS_GFP);
		if (!block) {
			ks_memory_refund(BLOCK_BYTES);
			return ERR_PTR(ks_fail_nomem(err));
		}
		*block = (struct ks_member_block){ set->block };
		set->block = block;
		set->bytes += BLOCK_BYTES;
	}
	block->used += bytes;
	return (void *)block->bytes + block->used - bytes;
}

static int set_insert(struct ks_set *set, const struct ks_member *like, struct ks_error *err)
{
	size_t module = strlen(like->module) + 1, function = strlen(like->function) + 1;
	struct ks_member *member;

	BUILD_BUG_ON(sizeof(*like) + KS_SPEC_LEN > BLOCK_BYTES / 2);
	if (set->nr_members == MAX_MEMBERS || (like->glob && set->nr_globs == MAX_GLOBS))
		return ks_fail(err, -ENOSPC, "a set has at most %d members, and %d globs among them",
			       MAX_MEMBERS, MAX_GLOBS);

	member = member_alloc(set, sizeof(*like) + module + function, err);
	if (IS_ERR(member))
		return PTR_ERR(member);

	*member = *like;
	member->module = memcpy(member->strings, like->module, module);
	member->function = memcpy(member->strings + module, like->function, function);
	list_add_tail(&member->node, &set->members);
	hlist_add_head(&member->chain, like->glob ? &set->globs : chain_of(set, like->function));
	set->nr_members++;
	set->nr_globs += like->glob;
	ks_plans_hold(&member->plans);
	return 0;
}

/**
 * ks_set_add() - run a "member" or "omit" command
 * @sets: a channel's, which owns the set that the first command makes
 * @cmd: the command
 * @pid_ns: the channel's, or NULL for the initial one
 * @err: why it failed
 *
 * Context: under ks_config_lock.
 * Return: 0 or a negative errno.
 */
int ks_set_add(struct list_head *sets, const struct ks_command *cmd, struct pid_namespace *pid_ns,
	       struct ks_error *err)
{
	struct ks_set *set = ks_set_find(sets, cmd->set);
	struct ks_member member;
	int ret;

	ret = ks_member_init(&member, &cmd->spec, err);
	if (ret)
		return ret;
	member.omit = cmd->verb == KS_VERB_OMIT;
	member.given = cmd->given;
	if (cmd->given & BIT(KS_KEY_RET))
		member.ret = cmd->settings.ret;
	if (cmd->given & BIT(KS_KEY_ARGS))
		member.args = cmd->settings.args;
	ret = ks_plans_get(&member.plans, &cmd->settings, cmd->given, pid_ns, err);
	if (ret)
		return ret;

	if (!set)
		set = set_create(sets, cmd->set, err);
	if (IS_ERR(set)) {
		ret = PTR_ERR(set);
		goto out;
	}

	ret = set_insert(set, &member, err);
	if (!set->nr_members)
		ks_set_free(set);
out:
	ks_plans_put(&member.plans);
	return ret;
}

/**
 * ks_set_free() - take a set out of its list, and free it
 * @set: any; a spec keeps no pointer to it
 *
 * Context: under ks_config_lock.
 */
void ks_set_free(struct ks_set *set)
{
	struct ks_member_block *block;
	struct ks_member *member;

	list_for_each_entry(member, &set->members, node)
		ks_plans_put(&member->plans);
	while ((block = set->block)) {
		set->block = block->previous;
		kfree(block);
	}
	list_del(&set->node);
	ks_memory_refund(set->bytes);
	vfree(set);
}
