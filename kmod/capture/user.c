// SPDX-License-Identifier: GPL-2.0
/*
 * Programs without frame pointers can only be unwound with their files' tables, so the
 * reader does that, from a copy. The copy is made at the return, when the filters have
 * had their say: the user half of a stack stands still while its task is in the kernel.
 */

#include <linux/compat.h>
#include <linux/mm.h>
#include <asm/syscall.h>

#include "peek.h"
#include "user.h"

/* Workers such as io_uring's belong to a process, but have never run its code. */
static bool has_user_part(const struct ks_stash *stash, struct pt_regs *regs)
{
	return stash->who.context == KS_CONTEXT_TASK && !(current->flags & PF_KTHREAD) &&
	       user_mode(regs) && user_stack_pointer(regs);
}

/*
 * An exec replaces the memory first and the registers later, and calls are made in
 * between and after. The new program has not run, so none of its code is paged in,
 * whereas the instruction that made the system call was a moment ago.
 */
static bool exec_has_replaced_caller(struct pt_regs *regs)
{
	int nr = syscall_get_nr(current, regs);
	u8 byte;

	if (!current->in_execve && nr != __NR_execve && nr != __NR_execveat)
		return false;
	return ks_peek_user(&byte, instruction_pointer(regs) - 1, sizeof(byte));
}

/* Delivering a signal and returning from one change the stack pointer, as an exec does. */
static bool caller_is_known(const struct ks_stash *stash, struct pt_regs *regs)
{
	return current->mm && ks_user_is_64_bit(regs) && user_stack_pointer(regs) == stash->user_sp &&
	       !exec_has_replaced_caller(regs);
}

/*
 * No frame lies above the main thread's arguments and environment, nor above the
 * control block that a C library puts at the top of another thread's stack.
 */
static unsigned long end_of_copy(unsigned long sp, unsigned long most)
{
	unsigned long main_top = current->mm->start_stack, thread_top = ks_user_thread_pointer();

	if (main_top >= sp)
		most = min(most, main_top - sp);
	if (thread_top > sp)
		most = min(most, thread_top - sp);
	return sp + round_down(most, KS_RECORD_ALIGN);
}

/* Gives the free end of the last chunk, with room for more than @size bytes; or NULL. */
static void *reserve(struct ks_user_copy *copy, size_t size)
{
	if (!copy->list.last || copy->list.last->used + size >= KS_CHUNK_ROOM) {
		struct ks_chunk *chunk = ks_chunks_get(copy->chunks);

		if (!chunk)
			return NULL;
		if (copy->list.last)
			copy->list.last->next = chunk;
		else
			copy->list.first = chunk;
		copy->list.last = chunk;
		copy->list.nr_chunks++;
	}
	return copy->list.last->nodes + copy->list.last->used;
}

static bool copy_registers(struct ks_user_copy *copy, struct pt_regs *regs, unsigned long end,
			   bool cut)
{
	struct ks_rec_user *rec;
	size_t size = struct_size(rec, regs, KS_NR_REGS);

	rec = reserve(copy, size);
	if (!rec)
		return false;

	rec->rec = (struct ks_rec){ KS_REC_USER, cut ? KS_USER_CUT : 0, size };
	if (syscall_get_nr(current, regs) >= 0)
		rec->rec.flags |= KS_USER_SYSCALL;
	rec->ip = instruction_pointer(regs);
	rec->end = end;
	rec->nr_regs = KS_NR_REGS;
	rec->reserved = 0;
	ks_registers_save(rec->regs, regs);
	copy->list.last->used += size;
	return true;
}

/* A page that is absent is skipped: a large local array may never have been touched. */
static bool copy_memory(struct ks_user_copy *copy, unsigned long addr, unsigned long end)
{
	while (addr < end) {
		struct ks_rec_user_memory *rec = reserve(copy, sizeof(*rec));
		size_t len = min(end - addr, PAGE_SIZE - offset_in_page(addr));
		size_t part;

		if (!rec)
			return false;

		part = min(len, KS_CHUNK_ROOM - copy->list.last->used - sizeof(*rec));
		if (ks_peek_user(rec->bytes, addr, part)) {
			addr += len;
			continue;
		}
		rec->rec = (struct ks_rec){ KS_REC_USER_MEMORY, 0, sizeof(*rec) + part };
		rec->address = addr;
		copy->list.last->used += rec->rec.size;
		addr += part;
	}
	return true;
}

/**
 * ks_user_copy() - copy what the reader needs to find the user frames of a call
 * @copy: zeroed; its chunks are the caller's, to put in the ring or to discard
 * @stash: a call of the current task that is returning, and has passed all filters
 *
 * Context: Inside the guard.
 */
void ks_user_copy(struct ks_user_copy *copy, const struct ks_stash *stash)
{
	struct pt_regs *regs = task_pt_regs(current);
	unsigned long sp = round_down(user_stack_pointer(regs), KS_RECORD_ALIGN);
	unsigned long most = stash->function->policy->settings.user_kb * SZ_1K;
	unsigned long end;

	if (!has_user_part(stash, regs))
		return;
	if (!caller_is_known(stash, regs)) {
		copy->call_flags = KS_CALL_USER_UNKNOWN;
		return;
	}

	end = end_of_copy(sp, most);
	copy->chunks = &stash->sink->store->user_chunks;
	copy->call_flags = KS_CALL_USER;
	if (!copy_registers(copy, regs, end, end - sp == most) || !copy_memory(copy, sp, end)) {
		ks_user_discard(copy);
		copy->call_flags = KS_CALL_USER_LOST;
	}
}

/**
 * ks_user_discard() - give back the chunks of a copy that is not going to be sent
 * @copy: it may have none
 *
 * Context: Inside the guard.
 */
void ks_user_discard(struct ks_user_copy *copy)
{
	if (copy->list.first)
		ks_chunks_put(copy->chunks, copy->list.first, copy->list.last, copy->list.nr_chunks);
	copy->list = (struct ks_ring_user){};
}
