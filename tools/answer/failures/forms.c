// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "forms.h"
#include "stream/clues.h"
#include "stream/datum.h"
#include "stream/identity.h"

/* VM_FAULT_OOM, _SIGBUS, _HWPOISON, _HWPOISON_LARGE, _SIGSEGV and _FALLBACK. */
#define FAULT_ERRORS 0x873

void failure_name_call(struct failure *failure)
{
	const struct ks_rec_seccomp *seccomp = tree_seccomp(failure->tree);
	char *refused = seccomp ? seccomp_syscall(seccomp) : NULL;

	snprintf(failure->call, sizeof(failure->call), "%s",
		 refused ?: wrapped_syscall(tree_root(failure->tree)->probe->function) ?: "");
	free(refused);
}

static void blame(struct failure *failure, struct analysis *analysis, const struct node *failed)
{
	failure->cause = cause_find(analysis, failure->tree, failed);
	failure->error = node_value(failed).outcome;
}

/* A function whose name is not unique has no prototype. */
static bool may_return_fault(const struct node *call)
{
	const struct prototype *prototype = call->probe->prototype;

	return !prototype || (prototype->ret.declared && !strcmp(prototype->ret.declared, "vm_fault_t"));
}

/*
 * A vm_fault_t is passed up as an errno is. The function that made it may have done so from the
 * errno of its last callee:
 *
 *	err = shmem_get_folio_gfp(...);
 *	if (err)
 *		return vmf_error(err);
 */
static void follow_fault(struct failure *failure, struct analysis *analysis)
{
	const struct node *maker = tree_root(failure->tree), *last = NULL;

	for (const struct node *passer = maker; passer;) {
		maker = passer;
		passer = last = NULL;
		for_each_child(child, maker) {
			if (!node_is_callee(child) || node_value(child).form == KS_FORM_NONE)
				continue;
			last = child;
			if (may_return_fault(child) && (uint32_t)child->raw == (uint32_t)maker->raw)
				passer = child;
		}
	}
	if (last && node_has_errno(last) && may_return_fault(maker))
		blame(failure, analysis, last);
	else
		failure->cause.failed = failure->cause.origin = maker;
}

/* Whether its caller then called it again, or went round a loop. */
static bool is_survived(const struct node *call)
{
	struct map sites = {};
	bool again = false;

	for (const struct node *next = node_next_sibling(call); next && !again; next = node_next_sibling(next))
		again = node_is_callee(next) &&
			(next->probe == call->probe ||
			 map_put(&sites, path_identity(next->probe, next->stack), &sites));
	map_free(&sites, NULL);
	return again;
}

/* The errno that stopped the loop: a callee's, in a function that returned the count so far. */
static void follow_short_write(struct failure *failure, struct analysis *analysis)
{
	const struct node *root = tree_root(failure->tree);

	for (const struct node *node = node_end(root) - 1; node > root; node--) {
		if (node_has_errno(node) && node_is_callee(node) && node->parent->raw == root->raw &&
		    !is_survived(node)) {
			blame(failure, analysis, node);
			return;
		}
	}
}

bool failure_of_other_form(struct failure *failure, struct analysis *analysis, struct tree *tree)
{
	const struct ks_rec_seccomp *seccomp = tree_seccomp(tree);
	const struct node *root = tree_root(tree);

	*failure = (struct failure){ .tree = tree, .cause = { .tree = tree, .failed = root, .origin = root } };
	/* A supervisor or a tracer may have done the call in the kernel's place, with success. */
	if (seccomp && (seccomp->flags || ks_is_errno(seccomp->result))) {
		failure->form = FAILED_SECCOMP;
		failure->error = seccomp->flags ? 0 : (int32_t)-seccomp->result;
	} else if (tree_note(tree, KS_NODE_SHORT_WRITE, 0)) {
		failure->form = FAILED_SHORT;
		follow_short_write(failure, analysis);
	} else if (!root->probe->syscall && has_clue(root, "vm_flags") &&
		   (root->probe->ret == KS_TYPE_VOID || (uint32_t)root->raw & FAULT_ERRORS)) {
		failure->form = FAILED_FAULT;
		follow_fault(failure, analysis);
	} else {
		return false;
	}
	failure_name_call(failure);
	return true;
}

bool fault_is_at(const struct failure *fault, uint64_t address)
{
	struct datum given;
	struct call call;

	node_call(fault->tree, tree_root(fault->tree), &call);
	return call_lookup(&call, "address", WISH_NUMBER, &given) && given.number.bits == address;
}
