// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's instruction decoder is not exported, so this looks at every byte as if an
 * instruction began there. It finds all real jumps, and some that are parts of other
 * instructions.
 */

#include <linux/glob.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <asm/text-patching.h>

#include "code.h"
#include "lib/compat.h"
#include "lib/memory.h"
#include "names.h"

#define MAX_CODE	(KS_RECORD_MAX - sizeof(struct ks_rec_code))
#define JCC8_SIZE	2
#define JCC32_SIZE	6
#define MAX_WRAPPER	96

static unsigned long address_at(const struct ks_rec_code *code, u32 pos)
{
	return pos < code->size ? code->address + pos : code->cold_address + pos - code->size;
}

static bool is_inside(const struct ks_rec_code *code, unsigned long addr)
{
	return addr - code->address < code->size || addr - code->cold_address < code->cold_size;
}

/* The jump's @size bytes end with its displacement. Gives 0 if the code ends before that. */
static unsigned long target_of(const struct ks_rec_code *code, u32 pos, u32 size)
{
	u32 end = pos < code->size ? code->size : code->size + code->cold_size;
	s32 displacement;

	if (pos + size > end)
		return 0;
	if (size == JCC8_SIZE)
		displacement = (s8)code->bytes[pos + 1];
	else
		memcpy(&displacement, code->bytes + pos + size - 4, 4);
	return address_at(code, pos) + size + displacement;
}

static bool is_jcc32(const struct ks_rec_code *code, u32 pos)
{
	return code->bytes[pos] == 0x0f && pos + 1 < code->size + code->cold_size &&
	       (code->bytes[pos + 1] & 0xf0) == 0x80;
}

/* Gives where a jump of any kind with a 32-bit displacement goes, or 0. */
static unsigned long far_target(const struct ks_rec_code *code, u32 pos)
{
	if (code->bytes[pos] == JMP32_INSN_OPCODE)
		return target_of(code, pos, JMP32_INSN_SIZE);
	return is_jcc32(code, pos) ? target_of(code, pos, JCC32_SIZE) : 0;
}

static bool is_cold_part(const char *name, const char *function)
{
	size_t len = str_has_prefix(name, function);

	return len && str_has_prefix(name + len, ".cold");
}

/* Only the jumps tell which of several cold parts with one name is this function's. */
static struct ks_range follow_jumps(struct ks_rec_code *code, const char *function)
{
	struct ks_range cold = {};
	struct ks_name name;

	for (u32 pos = 0; pos < code->size + code->cold_size; pos++) {
		unsigned long target = far_target(code, pos);

		if (!target || is_inside(code, target) || ks_range_has(&cold, target) ||
		    !ks_name_now(&name, target))
			continue;
		if (is_cold_part(name.function, function))
			cold = (struct ks_range){ target - name.offset, name.size };
		else if (!name.offset && glob_match("*_return_thunk", name.function))
			code->return_thunk = target;
	}
	return cold;
}

/* A symbol's size reaches to the next symbol, so the last of a module's may be too large. */
static u32 append(struct ks_rec_code *code, unsigned long addr, u32 size, ks_unpatch_fn unpatch)
{
	u32 pos = code->size + code->cold_size, done = 0;

	if (size > MAX_CODE - pos) {
		code->error = E2BIG;
		return 0;
	}
	while (done < size) {
		u32 part = min_t(u32, size - done, PAGE_SIZE - offset_in_page(addr + done));

		if (copy_from_kernel_nofault(code->bytes + pos + done, (void *)addr + done, part))
			break;
		done += part;
	}
	unpatch(code->bytes + pos, &(struct ks_range){ addr, done });
	return done;
}

/*
 * A large system call is often not inlined into its wrapper, and then has no ftrace site of
 * its own. Gives where it is if @code is such a wrapper, or else 0.
 */
static unsigned long syscall_body(const struct ks_rec_code *code, const char *function)
{
	size_t prefix = str_has_prefix(function, "__x64_sys_");
	struct ks_name name;

	for (u32 pos = 0; prefix && code->size <= MAX_WRAPPER && pos < code->size; pos++) {
		unsigned long target = target_of(code, pos, JMP32_INSN_SIZE);
		u8 opcode = code->bytes[pos];
		size_t len;

		if ((opcode != JMP32_INSN_OPCODE && opcode != CALL_INSN_OPCODE) ||
		    !ks_name_now(&name, target))
			continue;
		len = str_has_prefix(name.function, "__do_sys_");
		if (len && !strcmp(name.function + len, function + prefix))
			return target - name.offset;
	}
	return 0;
}

static void fill(struct ks_rec_code *code, struct ks_name *name, ks_unpatch_fn unpatch)
{
	struct ks_range cold;
	unsigned long body;

	code->size = append(code, code->address, name->size, unpatch);
	body = syscall_body(code, name->function);
	if (body && ks_name_now(name, body)) {
		code->address = body;
		code->size = 0;
		code->size = append(code, body, name->size, unpatch);
	}

	cold = follow_jumps(code, name->function);
	if (!cold.size)
		return;

	code->cold_address = cold.start;
	code->cold_size = append(code, cold.start, cold.size, unpatch);
	if (!code->return_thunk)
		follow_jumps(code, name->function);
}

/**
 * ks_code_copy() - copy a function's code, with its cold part
 * @addr: where the function starts; its text must stay while this runs
 * @unpatch: is given each part as it has been copied, before that is looked at
 *
 * Context: process context.
 * Return: a record that lacks only its probe, for kvfree(); or NULL without memory.
 */
struct ks_rec_code *ks_code_copy(unsigned long addr, ks_unpatch_fn unpatch)
{
	struct ks_rec_code *code = kvzalloc(KS_RECORD_MAX, KS_GFP), *copy;
	struct ks_name *name = kmalloc(sizeof(*name), KS_GFP);

	if (!code || !name) {
		copy = NULL;
		goto out;
	}

	code->address = addr;
	if (ks_name_now(name, addr))
		fill(code, name, unpatch);
	else
		code->error = ENOENT;

	code->rec.type = KS_REC_CODE;
	code->rec.size = ALIGN(sizeof(*code) + code->size + code->cold_size, KS_RECORD_ALIGN);
	copy = kvmalloc(code->rec.size, KS_GFP);
	if (copy)
		memcpy(copy, code, code->rec.size);
out:
	kfree(name);
	kvfree(code);
	return copy;
}

/**
 * ks_code_next_jump() - find the next bytes that look like a conditional jump
 * @code: from ks_code_copy()
 * @pos: where to go on; 0 at first
 *
 * Context: any.
 * Return: their address, or 0 if there are no more.
 */
unsigned long ks_code_next_jump(const struct ks_rec_code *code, u32 *pos)
{
	while (*pos < code->size + code->cold_size) {
		u32 at = (*pos)++;

		/* A far one may leave the function, as a tail call or a return. */
		if (is_jcc32(code, at) || ((code->bytes[at] & 0xf0) == 0x70 &&
					   is_inside(code, target_of(code, at, JCC8_SIZE))))
			return address_at(code, at);
	}
	return 0;
}
