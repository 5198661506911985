// SPDX-License-Identifier: GPL-2.0

#include <linux/hardirq.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/insn.h>
#include <asm/text-patching.h>

#include "arch.h"

static_assert(KS_PATCH_SIZE == JMP32_INSN_SIZE);

#define ENDBR_SIZE	4

/* A site is a call or a no-op of five bytes, or a breakpoint while it is being patched. */
static bool looks_like_site(unsigned long addr)
{
	static const u8 nop[] = { 0x0f, 0x1f, 0x44, 0x00, 0x00 };
	u8 code[sizeof(nop)];

	if (copy_from_kernel_nofault(code, (const void *)addr, sizeof(code)))
		return false;
	/* Some kernels jump from there to a BPF trampoline. */
	if (IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_JMP) && code[0] == JMP32_INSN_OPCODE)
		return true;
	return code[0] == CALL_INSN_OPCODE || code[0] == INT3_INSN_OPCODE ||
	       !memcmp(code, nop, sizeof(nop));
}

unsigned long ks_ftrace_site(unsigned long function)
{
	if (IS_ENABLED(CONFIG_X86_KERNEL_IBT) && !looks_like_site(function))
		return function + ENDBR_SIZE;
	return function;
}

/* Given a function's start, ftrace would also accept a site further down in it. */
unsigned long ks_ftrace_question(unsigned long function, bool *may_be_padding)
{
	unsigned long site = ks_ftrace_site(function);
	u8 first;

	if (!looks_like_site(site) || get_kernel_nofault(first, (const u8 *)site))
		return 0;
	/* A linker's symbol can name the last byte of the padding before a function. */
	*may_be_padding = first == INT3_INSN_OPCODE;
	return site + 1;
}

/* A breakpoint counts as an NMI, which is also a hard interrupt. */
enum ks_context ks_trap_context(void)
{
	if (nmi_count() > NMI_OFFSET)
		return KS_CONTEXT_NMI;
	if (hardirq_count() > HARDIRQ_OFFSET)
		return KS_CONTEXT_HARDIRQ;
	return in_serving_softirq() ? KS_CONTEXT_SOFTIRQ : KS_CONTEXT_TASK;
}

bool ks_trap_changes(unsigned long addr, size_t size)
{
	unsigned long count = (unsigned long)raw_cpu_ptr(&KS_PREEMPT_COUNT);

	return addr < count + sizeof(KS_PREEMPT_COUNT) && count < addr + size;
}

/*
 * register_kprobe() decodes up to the end of the symbol, to see whether it could
 * optimize the probe. A module's last symbol ends with its page. In 6.12 the rest of that
 * page is zeroes, which decode in pairs, so an odd one at the end makes the kernel read the
 * unmapped page that follows, and oops. An int3 as the last byte ends the decoding either
 * way. It is put there if that byte is sure to be padding.
 */
int ks_trap_prepare(unsigned long addr, unsigned long end)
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

/*
 * An instruction that may fault can also lose its fixup: after a #GP none is found, and that of
 * load_unaligned_zeropad() decodes the breakpoint. No exported function tells which have one, but
 * they are all moves, exchanges or system instructions. A copy that is boostable jumps back by itself.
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

bool ks_trap_is_set(const struct kprobe *kp)
{
	kprobe_opcode_t now;

	return !get_kernel_nofault(now, kp->addr) && now == INT3_INSN_OPCODE &&
	       kp->opcode != INT3_INSN_OPCODE;
}
