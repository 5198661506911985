// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "copy.h"
#include "lib/util.h"

static bool take_registers(struct copy *copy, const struct ks_rec_user *rec)
{
	size_t count;

	if (rec->rec.size < sizeof(*rec) || rec->nr_regs <= REGISTER_SP ||
	    rec->nr_regs > (rec->rec.size - sizeof(*rec)) / sizeof(*rec->regs))
		return false;

	count = min_u64(rec->nr_regs, NR_REGISTERS);
	memcpy(copy->registers.values, rec->regs, count * sizeof(*rec->regs));
	copy->registers.known = (1ULL << count) - 1;
	copy->registers.ip = rec->ip;
	copy->in_syscall = rec->rec.flags & KS_USER_SYSCALL;
	copy->cut = rec->rec.flags & KS_USER_CUT;
	copy->span = (struct extent){ rec->regs[REGISTER_SP] & -KS_RECORD_ALIGN, rec->end };
	copy->nr_present = 0;
	return copy->span.end - copy->span.start <= sizeof(copy->bytes);
}

static bool take_memory(struct copy *copy, const struct ks_rec_user_memory *rec)
{
	size_t size = rec->rec.size - sizeof(*rec);

	if (rec->rec.size < sizeof(*rec) || rec->address < copy->span.start ||
	    rec->address > copy->span.end || size > copy->span.end - rec->address)
		return false;

	if (!copy->nr_present || copy->present[copy->nr_present - 1].end != rec->address) {
		if (copy->nr_present == ARRAY_SIZE(copy->present))
			return false;
		copy->present[copy->nr_present++].start = rec->address;
	}
	copy->present[copy->nr_present - 1].end = rec->address + size;
	memcpy(copy->bytes + (rec->address - copy->span.start), rec->bytes, size);
	return true;
}

int copy_add(struct copy *copy, const struct ks_rec *record)
{
	bool valid = record->type == KS_REC_USER ? take_registers(copy, (const void *)record) :
						   take_memory(copy, (const void *)record);

	return valid ? 0 : fail("the module sent a malformed copy of a user stack");
}

bool copy_read(const struct copy *copy, uint64_t address, uint64_t *word)
{
	for (size_t i = 0; i < copy->nr_present; i++) {
		const struct extent *part = &copy->present[i];

		if (address >= part->start && address < part->end &&
		    part->end - address >= sizeof(*word)) {
			memcpy(word, copy->bytes + (address - copy->span.start), sizeof(*word));
			return true;
		}
	}
	return false;
}
