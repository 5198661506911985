// SPDX-License-Identifier: GPL-2.0
/*
 * A helper is any function that a module calls outside itself. It can hand an allocation
 * over in two ways:
 *
 *	urb = usb_alloc_urb(0, GFP_KERNEL);		as its result
 *	err = sg_alloc_table(&table, 8, GFP_KERNEL);	through an argument
 *
 * So when a helper that has allocated returns, its result and the memory behind its
 * arguments are searched for the new addresses. This only finds candidates. The reader
 * has the types and the sizes, and decides.
 */

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sizes.h>

#include "emit.h"
#include "handover.h"
#include "nesting.h"
#include "peek.h"
#include "unwind/unwind.h"

/* How far behind an argument the search goes. */
#define SEARCH_BYTES	SZ_4K
/* It divides a page, so an aligned chunk is readable as a whole or not at all. */
#define CHUNK_BYTES	128

/* Another tracer may have hooked the return before us. */
static unsigned long caller_of(struct pt_regs *regs)
{
	return ks_compat_unhook(ks_return_address(regs), ks_kretprobe_trampoline);
}

/**
 * ks_handover_library_context() - give the context in which a library function was called
 *
 * On x86-64 a kprobe that is not optimised is an int3, whose handler counts as an NMI. If this
 * takes a real NMI for one, the call gets a parent that it is not in, and so is not admitted.
 *
 * Context: an entry handler.
 * Return: the context.
 */
enum ks_context ks_handover_library_context(void)
{
	return in_nmi() ? ks_trap_context() : ks_current_context();
}

/* An open call can outlast its probe and, after a tail call, its module. */
static bool is_in_module_of(const struct ks_stash *outer, unsigned long address)
{
	const struct module *module;

	if (!ks_own_stash(ks_stash_instance(outer)))
		return false;
	module = READ_ONCE(outer->function->module);
	return module && within_module(address, module);
}

/**
 * ks_handover_admit() - tell whether a call is one that an outer function's module makes
 * @parent: the nearest open call, or NULL
 * @regs: at the entry
 *
 * Context: inside the guard.
 * Return: true also for a tail call, whose return address is not in the module.
 */
bool ks_handover_admit(const struct ks_stash *parent, struct pt_regs *regs)
{
	if (!parent || !ks_stash_is_outer(parent))
		return false;
	return kernel_stack_pointer(regs) == parent->handover.sp ||
	       is_in_module_of(parent, caller_of(regs));
}

/* For a call of any scope that nests. @parent may be NULL. */
void ks_handover_enter(struct ks_stash *stash, struct ks_stash *parent, struct pt_regs *regs)
{
	unsigned long sp = kernel_stack_pointer(regs);

	stash->handover = (struct ks_handover){
		.parent = parent,
		.sp = sp,
		.outermost_sp = parent ? parent->handover.outermost_sp : sp,
		.outermost_id = parent ? parent->handover.outermost_id ?: parent->id : 0,
	};
}

static u64 bit_of_page(unsigned long address)
{
	return BIT_ULL(hash_long(address >> PAGE_SHIFT, ilog2(BITS_PER_TYPE(u64))));
}

/* Tells the call around @allocation of an address. An object can reach into the next page. */
void ks_handover_note(const struct ks_stash *allocation, unsigned long address)
{
	allocation->handover.parent->handover.pages |= bit_of_page(address) |
						       bit_of_page(address + PAGE_SIZE);
}

static bool may_be_new(const struct ks_stash *helper, unsigned long value)
{
	return value >= PAGE_SIZE && helper->handover.pages & bit_of_page(value);
}

/* The page allocator gives a struct page, of which a helper may hand over the memory. */
static unsigned long page_of(unsigned long value)
{
	return virt_addr_valid((void *)value) ? (unsigned long)virt_to_page((void *)value) : 0;
}

/* Reads up to the next multiple of CHUNK_BYTES. Gives how many bytes that is, or 0. */
static size_t read_chunk(void *dst, unsigned long from, size_t most)
{
	size_t size = min_t(size_t, CHUNK_BYTES - from % CHUNK_BYTES, most);

	return from < TASK_SIZE_MAX || ks_peek(dst, from, size) ? 0 : size;
}

static void copy_head(u8 *head, unsigned long object)
{
	size_t done = 0, size;

	do {
		size = read_chunk(head + done, object + done, KS_HANDOVER_HEAD - done);
		done += size;
	} while (size && done < KS_HANDOVER_HEAD);
	memset(head + done, 0, KS_HANDOVER_HEAD - done);
}

static bool is_modules_own(const struct ks_stash *helper, unsigned long slot)
{
	const struct ks_handover *call = &helper->handover;

	/* The two calls may be on different stacks, of which one may be an interrupt's. */
	return (slot >= call->sp && slot < call->outermost_sp &&
		call->outermost_sp - call->sp < THREAD_SIZE) ||
	       is_in_module_of(call->parent, slot);
}

/* @slot is 0 for the result. Gives false if the ring is full. */
static bool emit(const struct ks_stash *helper, unsigned long slot, unsigned long value, u64 time_ns)
{
	struct trace_buffer *buffer = helper->sink->store->ring.buffer;
	struct ring_buffer_event *event;
	struct ks_rec_handover *record;

	event = ring_buffer_lock_reserve(buffer, sizeof(*record));
	if (!event)
		return false;

	record = ring_buffer_event_data(event);
	record->base = (struct ks_rec_address){
		.rec = { KS_REC_ADDRESS, KS_ADDRESS_HANDED, sizeof(*record) },
		.call = helper->id,
		.address = value,
		.time_ns = time_ns,
	};
	if (slot && is_modules_own(helper, slot))
		record->base.rec.flags |= KS_ADDRESS_IN_MODULE;
	record->slot = slot;
	record->page = page_of(value);
	copy_head(record->head, value);
	ks_compat_ring_commit(buffer, event);
	return true;
}

static bool search(const struct ks_stash *helper, unsigned long argument, u64 time_ns)
{
	unsigned long words[CHUNK_BYTES / sizeof(long)];
	size_t size;

	if (!IS_ALIGNED(argument, sizeof(long)))
		return true;

	for (size_t done = 0; done < SEARCH_BYTES; done += size) {
		size = read_chunk(words, argument + done, SEARCH_BYTES - done);
		if (!size)
			break;
		for (size_t i = 0; i < size / sizeof(long); i++)
			if ((may_be_new(helper, words[i]) || may_be_new(helper, page_of(words[i]))) &&
			    !emit(helper, argument + done + i * sizeof(long), words[i], time_ns))
				return false;
	}
	return true;
}

/**
 * ks_handover_report() - record what a helper may have handed over
 * @helper: a call that has allocated, and is returning
 * @raw: its result
 * @return_ns: when
 *
 * Context: inside the guard.
 * Return: false if a candidate found no room in the ring.
 */
bool ks_handover_report(const struct ks_stash *helper, u64 raw, u64 return_ns)
{
	const struct ks_arg_types *types = &helper->function->site->args;
	const u64 *args = ks_stash_args(helper);

	if (helper->function->ret == KS_TYPE_PTR && raw >= PAGE_SIZE && !IS_ERR_VALUE(raw) &&
	    !emit(helper, 0, raw, return_ns))
		return false;

	for (size_t i = 0; i < types->nr; i++)
		if (types->types[i] == KS_TYPE_PTR && !search(helper, args[i], return_ns))
			return false;
	return true;
}
