// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "handovers.h"
#include "lib/util.h"
#include "statuses.h"

/* Kernels differ in the name of 6, and in the numbers after these. */
static const char *const blk_statuses[] = {
	"BLK_STS_OK", "BLK_STS_NOTSUPP", "BLK_STS_TIMEOUT", "BLK_STS_NOSPC", "BLK_STS_TRANSPORT",
	"BLK_STS_TARGET", NULL, "BLK_STS_MEDIUM", "BLK_STS_PROTECTION", "BLK_STS_RESOURCE",
	"BLK_STS_IOERR", "BLK_STS_DM_REQUEUE", "BLK_STS_AGAIN", "BLK_STS_DEV_RESOURCE",
};

static const char *const verdicts[] = { "NF_DROP", "NF_ACCEPT", "NF_STOLEN", "NF_QUEUE", "NF_REPEAT" };

static const char *const dm_results[] = {
	"DM_MAPIO_SUBMITTED", "DM_MAPIO_REMAPPED", "DM_MAPIO_REQUEUE", "DM_MAPIO_DELAY_REQUEUE",
	[KS_DM_MAPIO_KILL] = "DM_MAPIO_KILL",
};

/* By their bits. */
static const char *const faults[] = {
	"OOM", "SIGBUS", "MAJOR", "WRITE", "HWPOISON", "HWPOISON_LARGE", "SIGSEGV", NULL, "NOPAGE",
	"LOCKED", "RETRY", "FALLBACK", "DONE_COW", "NEEDDSYNC", "COMPLETED",
};

static bool is_declared(const struct parameter *parameter, const char *type)
{
	return parameter->declared && *parameter->declared == *type && !strcmp(parameter->declared, type);
}

/* A verdict is a bare integer. It is a hook that returns one, or what runs a table for a hook. */
static bool returns_verdict(const struct prototype *prototype)
{
	return prototype->ret.type == KS_TYPE_U32 && is_declared(&prototype->ret, "unsigned int") &&
	       (parameter_of_type(prototype, "nf_hook_state") >= 0 ||
		parameter_of_type(prototype, "xt_action_param") >= 0 ||
		(prototype->nr_args == 2 && !parameter_of_type(prototype, "nft_pktinfo")));
}

static bool is_dm_map(const struct prototype *prototype)
{
	return prototype->ret.type == KS_TYPE_S32 && prototype->nr_args == 2 &&
	       !parameter_of_type(prototype, "dm_target") && parameter_of_type(prototype, "bio") == 1;
}

static void mark_typedef(struct parameter *parameter)
{
	if (parameter->type == KS_TYPE_U8 && is_declared(parameter, "blk_status_t"))
		parameter->type = KS_TYPE_BLK_STATUS;
	else if (parameter->type == KS_TYPE_U32 && is_declared(parameter, "vm_fault_t"))
		parameter->type = KS_TYPE_VM_FAULT;
}

void mark_statuses(struct prototype *prototype)
{
	for (unsigned int i = 0; i < prototype->nr_args; i++)
		mark_typedef(&prototype->args[i]);
	mark_typedef(&prototype->ret);
	if (returns_verdict(prototype))
		prototype->ret.type = KS_TYPE_VERDICT;
	else if (is_dm_map(prototype))
		prototype->ret.type = KS_TYPE_DM_MAP;
}

static const char *fault_name(uint64_t bits)
{
	static char name[ARRAY_SIZE(faults) * sizeof("|VM_FAULT_HWPOISON_LARGE")];
	char *end = name;

	for (size_t bit = 0; bits; bit++, bits >>= 1) {
		if (!(bits & 1))
			continue;
		if (bit >= ARRAY_SIZE(faults) || !faults[bit])
			return NULL;
		end = stpcpy(stpcpy(end, end == name ? "VM_FAULT_" : "|VM_FAULT_"), faults[bit]);
	}
	return end == name ? NULL : name;
}

const char *status_name(enum ks_type type, uint64_t bits)
{
	switch (type) {
	case KS_TYPE_BLK_STATUS:
		return bits < ARRAY_SIZE(blk_statuses) ? blk_statuses[bits] : NULL;
	case KS_TYPE_VM_FAULT:
		return fault_name(bits);
	case KS_TYPE_VERDICT:
		return (uint8_t)bits < ARRAY_SIZE(verdicts) ? verdicts[(uint8_t)bits] : NULL;
	case KS_TYPE_DM_MAP:
		return bits < ARRAY_SIZE(dm_results) ? dm_results[bits] : NULL;
	default:
		return NULL;
	}
}
