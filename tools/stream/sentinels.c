// SPDX-License-Identifier: GPL-2.0
/*
 * By the kernel's convention the top 4095 values of an unsigned long are errnos.
 * Nothing records which functions break it, so this goes by their declarations.
 */
#include <string.h>

#include "lib/util.h"
#include "sentinels.h"

/* Words of a function's name. None that has one in the kernel proper returns an errno. */
static const char *const plain_words[] = {
	/* Limits and masks, where all ones means "no limit". */
	"max", "mask", "boundary",
	/* Page frames, where it means "none". */
	"pfn", "mfn", "gfn",
	/* Counters that wrap; RCU's start just below zero. */
	"jiffies", "rcu", "srcu",
	/* Whatever a register or a text holds. */
	"msr", "rdmsrl", "ioread64", "ioread64be", "strtoul", "strtoull",
	/* zstd returns small negative codes of its own. */
	"zstd", "ZSTD", "HUF", "FSE", "HIST", "BIT",
};

/* These return all ones for "none", and neither their names nor their types show it. */
static const char *const plain_functions[] = {
	"arch_uretprobe_hijack_return_addr", "calculate_bytes_allowed", "convert_ip_to_linear",
	"cxl_dpa_to_hpa", "dma_opt_mapping_size", "dmi_memdev_size", "get_cpu_idle_time_us",
	"get_cpu_iowait_time_us", "get_phys_to_machine", "insn_get_seg_base", "iommu_area_alloc",
	"page_cache_prev_miss", "pci_address_to_pio",
};

static bool is_listed(const char *const *list, size_t count, const char *text, size_t length)
{
	for (size_t i = 0; i < count; i++)
		if (*list[i] == *text && !strncmp(list[i], text, length) && !list[i][length])
			return true;
	return false;
}

/* A type of its own, such as dma_addr_t, sector_t or pte_t, says what the number stands for. */
static bool is_bare_integer(const char *declared)
{
	static const char *const aliases[] = {
		"u64", "__u64", "uint64_t", "u_int64_t", "ulong", "u_long", "uintptr_t", "size_t",
		"__kernel_size_t", "__kernel_ulong_t",
	};

	if (!strncmp(declared, "const ", strlen("const ")))
		declared += strlen("const ");
	return strstr(declared, "unsigned ") ||
	       is_listed(aliases, ARRAY_SIZE(aliases), declared, strlen(declared));
}

/* A shrinker returns SHRINK_STOP and SHRINK_EMPTY, which would read as EPERM and ENOENT. */
static bool is_shrinker(const struct prototype *prototype)
{
	for (unsigned int i = 0; i < prototype->nr_args; i++)
		if (prototype->args[i].declared &&
		    !strcmp(prototype->args[i].declared, "struct shrink_control *"))
			return true;
	return false;
}

static bool has_plain_name(const char *function)
{
	for (const char *word = function; *word; word += strspn(word, "_")) {
		size_t length = strcspn(word, "_");

		if (is_listed(plain_words, ARRAY_SIZE(plain_words), word, length))
			return true;
		word += length;
	}
	return is_listed(plain_functions, ARRAY_SIZE(plain_functions), function, strlen(function));
}

void mark_sentinels(struct prototype *prototype, const char *function)
{
	struct parameter *ret = &prototype->ret;

	if (ret->type != KS_TYPE_U64 || !ret->declared)
		return;
	if (!is_bare_integer(ret->declared) || is_shrinker(prototype) || has_plain_name(function))
		ret->type = KS_TYPE_PLAIN64;
}
