// SPDX-License-Identifier: GPL-2.0

#include <linux/jhash.h>
#include <linux/mm.h>

#include "caller.h"
#include "ending.h"
#include "locks.h"
#include "output.h"
#include "process.h"
#include "read.h"
#include "tree.h"
#include "waker.h"

/* A first argument below this is a descriptor or an operation, and tells calls apart. */
#define SMALL_ARGUMENTS	64

/**
 * ks_ending_role() - find what is special about a function's result
 * @site: the function
 *
 * Context: Any.
 * Return: its role, which is KS_ROLE_NONE for most.
 */
enum ks_role ks_ending_role(const struct ks_site *site)
{
	/* A system call has a wrapper for each ABI, so it goes by the end of their names. */
	static const struct {
		const char *name;
		enum ks_role role;
	} roles[] = {
		{ "_sys_write", KS_ROLE_WRITE },
		{ "_sys_pwrite64", KS_ROLE_WRITE },
		{ "_sys_ia32_pwrite64", KS_ROLE_WRITE },
		{ "_sys_aarch32_pwrite64", KS_ROLE_WRITE },
		{ "_sys_writev", KS_ROLE_WRITEV },
		{ "_sys_pwritev", KS_ROLE_WRITEV },
		{ "_sys_pwritev2", KS_ROLE_WRITEV },
		{ "handle_mm_fault", KS_ROLE_FAULT },
		{ "__seccomp_filter", KS_ROLE_SECCOMP },
	};
	const char *name = site->function;

	if (site->flags & KS_PROBE_SYSCALL)
		name = strstr(name, "_sys_");
	for (size_t i = 0; i < ARRAY_SIZE(roles) && name && !*site->module; i++)
		if (!strcmp(name, roles[i].name))
			return roles[i].role;
	return KS_ROLE_NONE;
}

static bool writes(const struct ks_function *function)
{
	return function->role == KS_ROLE_WRITE || function->role == KS_ROLE_WRITEV;
}

static void note_seccomp(struct ks_stash *root)
{
	struct ks_rec_seccomp seccomp = {};
	struct ks_rec_node *node = ks_tree_note(root, KS_NODE_SECCOMP, sizeof(seccomp));

	ks_caller_save_seccomp(&seccomp);
	if (node)
		memcpy(node + 1, &seccomp, sizeof(seccomp));
	ks_tree_note_failure(root, jhash(&seccomp, sizeof(seccomp), 0));
}

static void note_short_write(struct ks_stash *root, long written)
{
	struct ks_rec_node *node;
	bool is_whole;
	size_t asked;

	if (written < 0)
		return;
	asked = ks_output_size(root->function->role, &is_whole);
	if (written >= asked)
		return;
	node = ks_tree_note(root, KS_NODE_SHORT_WRITE, 0);
	if (node && is_whole)
		node->value = asked;
	ks_tree_note_failure(root, KS_NODE_SHORT_WRITE);
}

static void note_caller(struct ks_stash *root, s32 outcome)
{
	struct ks_rec_node *node;

	/* It is worth less than any of the calls. */
	if (!ks_tree_find_room(root, sizeof(struct ks_rec_caller)))
		return;
	node = ks_tree_note(root, KS_NODE_CALLER, sizeof(struct ks_rec_caller));
	ks_caller_save((struct ks_rec_caller *)(node + 1), outcome == EBUSY);
}

/**
 * ks_ending_close_root() - ks_tree_close(), and the last nodes of a tree that is to be sent
 * @root: a call with scope=root, which is returning
 * @raw: its result
 * @wanted: the errors setting keeps that result
 *
 * Context: inside the guard.
 * Return: true if the tree is to be sent.
 */
bool ks_ending_close_root(struct ks_stash *root, u64 raw, bool wanted)
{
	const struct ks_function *function = root->function;
	s32 outcome = ks_value_of(function->ret, raw).outcome;

	if (!root->tree.failures_only)
		return wanted;

	/* These two run all the time, and what fails in one that succeeds does not reach the program. */
	if (function->role == KS_ROLE_FAULT || function->role == KS_ROLE_SECCOMP) {
		wanted = function->role == KS_ROLE_FAULT ? raw & (__force u32)VM_FAULT_ERROR :
							   ks_compat_seccomp_refuses(raw);
		if (!wanted)
			return false;
	}
	if (function->role == KS_ROLE_SECCOMP)
		note_seccomp(root);
	else if (writes(function))
		note_short_write(root, raw);
	if (function->plan.syscall)
		ks_locks_note_held(root);

	if (!ks_tree_close(root, outcome, wanted))
		return false;
	if (!(root->tree.flags & KS_TREE_REPEAT) && root->who.context == KS_CONTEXT_TASK) {
		ks_waker_note(root);
		note_caller(root, outcome);
	}
	return true;
}

static void report_success(const struct ks_stash *stash, u64 raw)
{
	const struct ks_function *function = stash->function;
	u64 argument = ks_read_syscall_argument(0);
	u32 key = function->site->id * (SMALL_ARGUMENTS + 1) + min_t(u64, argument, SMALL_ARGUMENTS);
	struct ks_process_record record;

	/* With a key that does not fit, every call is reported. */
	if (key < BIT(KS_SEEN_KEY_BITS) &&
	    ks_seen_test_and_add(function->policy->seen, current->tgid, key))
		return;
	if (!ks_process_begin(&record, stash->sink, KS_PROCESS_SUCCESS, 0)) {
		ks_seen_forget(function->policy->seen, current->tgid);
		return;
	}
	record.head->probe = function->site->id;
	record.head->value = raw;
	record.head->detail = argument;
	ks_process_commit(&record, stash->sink);
}

/**
 * ks_ending_note_return() - record what a process has gone on to do since its last failure
 * @stash: a call of a spec with processes=1, which is returning
 * @raw: its result
 * @kept: it has passed the filters, and so has a record of its own
 *
 * Context: inside the guard.
 */
void ks_ending_note_return(struct ks_stash *stash, u64 raw, bool kept)
{
	const struct ks_function *function = stash->function;
	bool said;

	if (!function->plan.syscall && !kept)
		return;
	said = writes(function) && (long)raw > 0 && ks_output_report(stash->sink, function->role, raw);
	if (kept || said)
		ks_seen_forget(function->policy->seen, current->tgid);
	else if (!IS_ERR_VALUE(raw))
		report_success(stash, raw);
}
