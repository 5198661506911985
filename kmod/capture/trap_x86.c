// SPDX-License-Identifier: GPL-2.0

#include <linux/hardirq.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/insn.h>
#include <asm/text-patching.h>

#include "lib/compat.h"
#include "trap.h"

static_assert(KS_PATCH_SIZE == JMP32_INSN_SIZE);

/**
 * ks_trap_context() - give the context of the code that has hit a breakpoint
 *
 * Context: a kprobe's handler. That counts as an NMI, which is also a hard interrupt.
 * Return: the context without that.
 */
enum ks_context ks_trap_context(void)
{
	if (nmi_count() > NMI_OFFSET)
		return KS_CONTEXT_NMI;
	if (hardirq_count() > HARDIRQ_OFFSET)
		return KS_CONTEXT_HARDIRQ;
	return in_serving_softirq() ? KS_CONTEXT_SOFTIRQ : KS_CONTEXT_TASK;
}

/**
 * ks_trap_changes() - tell whether a handler sees other memory than the probed instruction does
 * @addr: where the memory starts
 * @size: its length
 *
 * Context: a kprobe's handler.
 * Return: true for the preemption count, which the breakpoint has raised.
 */
bool ks_trap_changes(unsigned long addr, size_t size)
{
	unsigned long count = (unsigned long)raw_cpu_ptr(&KS_PREEMPT_COUNT);

	return addr < count + sizeof(KS_PREEMPT_COUNT) && count < addr + size;
}

/**
 * ks_trap_prepare_function() - make it safe to register a kprobe inside a function
 * @end: where its symbol ends
 *
 * register_kprobe() decodes up to the end of the symbol, to see whether it could
 * optimize the probe. A module's last symbol ends with its page. In 6.12 the rest of that
 * page is zeroes, which decode in pairs, so an odd one at the end makes the kernel read the
 * unmapped page that follows, and oops. An int3 as the last byte ends the decoding either
 * way. It is put there if that byte is sure to be padding.
 *
 * Context: process context, while the function cannot be freed.
 * Return: 0, -EFAULT or -ENOMEM.
 */
int ks_trap_prepare_function(unsigned long end)
{
	u8 bytes[MAX_INSN_SIZE], *alias;
	struct page *page;

	if (!copy_from_kernel_nofault(bytes, (void *)end, sizeof(bytes)))
		return 0;
	if (copy_from_kernel_nofault(bytes, (void *)end - sizeof(bytes), sizeof(bytes)))
		return -EFAULT;
	if (bytes[sizeof(bytes) - 1])
		return 0;
	if (memchr_inv(bytes, 0, sizeof(bytes)) || !PAGE_ALIGNED(end) || end <= MODULES_VADDR)
		return -EFAULT;

	page = vmalloc_to_page((void *)end - 1);
	alias = page ? vmap(&page, 1, VM_MAP, PAGE_KERNEL) : NULL;
	if (!alias)
		return -ENOMEM;
	alias[PAGE_SIZE - 1] = INT3_INSN_OPCODE;
	vunmap(alias);
	/* Or a TLB could go on holding a way to write to the text. */
	vm_unmap_aliases();
	return 0;
}

static bool is_prefix(u8 byte)
{
	/* A segment, the operand's size, lock, or that of popcnt and tzcnt. Then REX. */
	return byte == 0x2e || byte == 0x3e || byte == 0x65 || byte == 0x66 || byte == 0xf0 ||
	       byte == 0xf3 || (byte & 0xf0) == 0x40;
}

static bool has_no_memory(u8 modrm)
{
	return X86_MODRM_MOD(modrm) == 3;
}

/* @code is what follows 0x0f. */
static bool is_plain_escaped(const u8 *code)
{
	switch (code[0]) {
	case 0x40 ... 0x4f:				/* cmov */
	case 0x80 ... 0x9f:				/* jcc, set */
	case 0xa3: case 0xab: case 0xb3: case 0xbb:	/* bt, bts, btr, btc */
	case 0xba:					/* those, of a constant bit */
	case 0xaf:					/* imul */
	case 0xb8: case 0xbc: case 0xbd:		/* popcnt, bsf, bsr */
		return true;
	case 0xb6: case 0xb7: case 0xbe: case 0xbf:	/* movzx, movsx */
		return has_no_memory(code[1]);
	default:
		return false;
	}
}

/* @code has an opcode, and then the byte that would be its ModRM. */
static bool is_plain(const u8 *code)
{
	switch (code[0]) {
	case 0x0f:
		return is_plain_escaped(code + 1);
	case 0x00 ... 0x0e: case 0x10 ... 0x3f:		/* add, or, adc, sbb, and, sub, xor, cmp */
		return (code[0] & 7) < 6;
	case 0x69: case 0x6b:				/* imul */
	case 0x70 ... 0x7f:				/* jcc */
	case 0x80: case 0x81: case 0x83:		/* add to cmp, with a constant */
	case 0x84: case 0x85: case 0xa8: case 0xa9:	/* test */
	case 0x8d:					/* lea */
	case 0xb0 ... 0xbf:				/* mov of a constant */
	case 0xc0: case 0xc1: case 0xd0 ... 0xd3:	/* shifts */
		return true;
	case 0x63: case 0x88 ... 0x8b:			/* movsxd, mov */
		return has_no_memory(code[1]);
	case 0xf6: case 0xf7:				/* test, not, neg, mul; but not div */
		return X86_MODRM_REG(code[1]) < 6;
	case 0xfe: case 0xff:				/* inc, dec; but not call, jmp or push */
		return X86_MODRM_REG(code[1]) < 2;
	default:
		return false;
	}
}

/**
 * ks_trap_vet() - tell whether a kprobe may be armed for a branch
 * @kp: registered, and so with its own copy of the instruction; not at an ftrace site
 *
 * kprobes accepts more than is safe. The kernel rewrites calls, jumps and returns, and does not
 * expect a breakpoint there. And an instruction that may fault can lose its fixup: after a #GP none
 * is found, and that of load_unaligned_zeropad() decodes the breakpoint. No exported function
 * tells which have one, but they are all moves, exchanges or system instructions. So only
 * conditional jumps and integer arithmetic pass.
 *
 * Context: process context.
 * Return: 0; -EOPNOTSUPP for another instruction; or -EBUSY if another tracer's kprobe has had
 * the copy made to jump back by itself, so that no post_handler would be called.
 */
int ks_trap_vet(const struct kprobe *kp)
{
	u8 copy[MAX_INSN_SIZE + 1] = {}, *code = copy;

	/* kprobes frees that copy as soon as a module's text is about to go. */
	if (copy_from_kernel_nofault(copy, READ_ONCE(kp->ainsn.insn), MAX_INSN_SIZE))
		return -EOPNOTSUPP;
	while (code < copy + MAX_INSN_SIZE - 2 && is_prefix(*code))
		code++;
	if (!is_plain(code))
		return -EOPNOTSUPP;
	return kp->ainsn.boostable ? -EBUSY : 0;
}

/**
 * ks_trap_is_set() - tell whether some kprobe's breakpoint is at a probe's address
 * @kp: registered, with a post_handler, so that no jump can stand for it
 *
 * Context: process context.
 * Return: true if it is.
 */
bool ks_trap_is_set(const struct kprobe *kp)
{
	kprobe_opcode_t now;

	return !get_kernel_nofault(now, kp->addr) && now == INT3_INSN_OPCODE &&
	       kp->opcode != INT3_INSN_OPCODE;
}
