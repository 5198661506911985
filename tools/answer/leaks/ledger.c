// SPDX-License-Identifier: GPL-2.0
/*
 * An address is free some time after its release is entered, and taken some time
 * before its allocation returns. Another CPU can therefore get it, and report so,
 * while the release has yet to return. Comparing those two times sorts that out.
 */
#include <stdlib.h>

#include "ledger.h"
#include "lib/util.h"
#include "stream/identity.h"

/* NULL, the allocators' ZERO_SIZE_PTR, and whatever else is in the first page. */
#define FIRST_ADDRESS 4096

/* Enough of a call to tell whether a later one was running around it. */
struct span {
	uint64_t entry_ns;
	uint32_t host_tid;
	enum ks_context context;
};

struct holding {
	struct holding *older;
	struct leak *leak;
	struct span span;
	uint64_t return_ns;
	uint64_t size;
};

struct account {
	struct holding *newest;
	struct span released;	/* the last release */
};

static bool is_address(uint64_t value)
{
	return value >= FIRST_ADDRESS && !ks_is_errno((int64_t)value);
}

static struct span span_of(const struct call *call)
{
	return (struct span){ call->entry_ns, call->task.host_tid, call->task.context };
}

/* A wrapper, such as kvfree() around kfree(), repeats the inner call and must not count again. */
static bool wraps(const struct call *call, const struct span *earlier)
{
	return call->task.host_tid == earlier->host_tid && call->task.context == earlier->context &&
	       call->entry_ns < earlier->entry_ns;
}

static void unlink_holding(struct holding **link)
{
	struct holding *holding = *link;

	*link = holding->older;
	free(holding);
}

static void account_free(void *value)
{
	struct account *account = value;

	while (account->newest)
		unlink_holding(&account->newest);
	free(account);
}

static struct leak *leak_of(struct ledger *ledger, const struct call *call,
			    const struct probe *probe, enum owner owner)
{
	uint64_t key = identity_add(path_identity(probe, call->stack), owner);
	struct leak *leak = map_get(&ledger->leaks, key);

	if (!leak) {
		leak = xcalloc(1, sizeof(*leak));
		leak->call = call_copy(call);
		leak->probe = probe;
		leak->owner = owner;
		map_put(&ledger->leaks, key, leak);
	}
	return leak;
}

/* Drops what @call takes the place of. */
static void supersede(struct ledger *ledger, struct account *account, const struct call *call)
{
	struct holding *newest = account->newest;

	if (newest && wraps(call, &newest->span)) {
		newest->leak->allocations--;
		unlink_holding(&account->newest);
	} else if (newest && ledger->exclusive) {
		unlink_holding(&account->newest);
	}
}

bool ledger_allocate(struct ledger *ledger, const struct call *call, uint64_t size, enum owner owner)
{
	struct account *account;
	struct holding *holding;

	if (!is_address(call->raw))
		return false;
	account = map_get(&ledger->accounts, call->raw);
	if (!account) {
		account = xcalloc(1, sizeof(*account));
		map_put(&ledger->accounts, call->raw, account);
	}
	if (!ledger->first_ns)
		ledger->first_ns = call->return_ns;
	supersede(ledger, account, call);
	holding = xcalloc(1, sizeof(*holding));
	*holding = (struct holding){
		account->newest, leak_of(ledger, call, call->probe, owner), span_of(call),
		call->return_ns, size,
	};
	account->newest = holding;
	holding->leak->allocations++;
	return true;
}

void ledger_assign(struct ledger *ledger, uint64_t address, enum owner owner,
		   const struct probe *helper)
{
	struct account *account = map_get(&ledger->accounts, address);
	struct leak *old;

	if (!account)
		return;
	old = account->newest->leak;
	old->allocations--;
	account->newest->leak = leak_of(ledger, old->call, helper ?: old->probe, owner);
	account->newest->leak->allocations++;
}

void ledger_forget(struct ledger *ledger, uint64_t address)
{
	struct account *account = map_remove(&ledger->accounts, address);

	if (account)
		account_free(account);
}

void ledger_release(struct ledger *ledger, const struct call *call, uint64_t address)
{
	struct account *account = map_get(&ledger->accounts, address);
	struct holding **link;

	ledger->releases++;
	if (!account || wraps(call, &account->released))
		return;
	link = &account->newest;
	while (*link && (*link)->return_ns > call->entry_ns)
		link = &(*link)->older;
	if (!*link)
		return;
	unlink_holding(link);
	ledger->paired++;
	account->released = span_of(call);
	if (!account->newest)
		account_free(map_remove(&ledger->accounts, address));
}

static void tally(const struct holding *holding, uint64_t address)
{
	struct leak *leak = holding->leak;

	if (leak->count < LEAK_SAMPLES)
		leak->samples[leak->count] = address;
	if (!leak->count++ || holding->return_ns < leak->first_ns)
		leak->first_ns = holding->return_ns;
	if (holding->return_ns > leak->last_ns)
		leak->last_ns = holding->return_ns;
	if (holding->size == SIZE_UNKNOWN)
		leak->unsized++;
	else
		leak->bytes += holding->size;
}

static int by_size(const void *left, const void *right)
{
	const struct leak *a = *(struct leak *const *)left, *b = *(struct leak *const *)right;

	return compare_numbers(b->bytes, a->bytes) ?: compare_numbers(b->count, a->count) ?:
	       compare_numbers(a->first_ns, b->first_ns);
}

struct leak **ledger_leaks(struct ledger *ledger, uint64_t returned_by_ns)
{
	struct leak **leaks;
	size_t count = 0;

	for (size_t i = 0; i < ledger->leaks.capacity; i++) {
		struct leak *leak = ledger->leaks.slots[i].value;

		if (leak)
			*leak = (struct leak){ .call = leak->call, .probe = leak->probe,
					       .owner = leak->owner, .allocations = leak->allocations };
	}
	for (size_t i = 0; i < ledger->accounts.capacity; i++) {
		const struct map_slot *slot = &ledger->accounts.slots[i];
		const struct account *account = slot->value;

		for (struct holding *at = account ? account->newest : NULL; at; at = at->older)
			if (at->return_ns <= returned_by_ns)
				tally(at, slot->key);
	}
	leaks = map_sorted(&ledger->leaks, by_size);
	while (leaks[count] && leaks[count]->count)
		count++;
	leaks[count] = NULL;
	return leaks;
}

uint64_t ledger_allocations(const struct ledger *ledger, bool everyones)
{
	uint64_t count = 0;

	for (size_t i = 0; i < ledger->leaks.capacity; i++) {
		const struct leak *leak = ledger->leaks.slots[i].value;

		if (leak && (everyones || leak->owner == OWNER_CALLER))
			count += leak->allocations;
	}
	return count;
}

uint64_t ledger_repeats(const struct ledger *ledger)
{
	uint64_t repeats = 0;

	for (size_t i = 0; i < ledger->accounts.capacity; i++) {
		const struct account *account = ledger->accounts.slots[i].value;

		for (struct holding *at = account ? account->newest : NULL; at; at = at->older)
			repeats += !!at->older;
	}
	return repeats;
}

static void leak_free(void *value)
{
	struct leak *leak = value;

	call_free(leak->call);
	free(leak);
}

void ledger_free(struct ledger *ledger)
{
	map_free(&ledger->accounts, account_free);
	map_free(&ledger->leaks, leak_free);
}
