// SPDX-License-Identifier: GPL-2.0
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "lib/util.h"
#include "binary.h"
#include "symbols.h"

#ifdef __aarch64__
#define SYSCALL_SIZE 4
#else
#define SYSCALL_SIZE 2
#endif

struct binary {
	Elf *elf;
	Dwarf_CFI *eh_frame;
	Dwarf *dwarf;			/* only for the sake of a .debug_frame, as Go writes */
	GElf_Phdr *segments;		/* those with code */
	size_t nr_segments;
	struct user_symbols symbols;
	struct map sites[NR_ARRIVALS];	/* by offset */
	char build_id[BUILD_ID_SIZE];
};

/* Not mapped, as someone may overwrite the file, and a mapping keeps its file system busy. */
static Elf *begin_reading(int fd)
{
	elf_version(EV_CURRENT);
	return elf_begin(fd, ELF_C_READ, NULL);
}

static void format_build_id(Elf *elf, char id[BUILD_ID_SIZE])
{
	const void *bits = NULL;
	ssize_t size = elf_kind(elf) == ELF_K_ELF ? dwelf_elf_gnu_build_id(elf, &bits) : 0;

	build_id_format(id, bits, size > 0 ? size : 0);
}

void read_build_id(int fd, char id[BUILD_ID_SIZE])
{
	Elf *elf = begin_reading(fd);

	format_build_id(elf, id);
	elf_end(elf);
}

static void read_segments(struct binary *binary)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
			continue;
		binary->segments = xgrow(binary->segments, binary->nr_segments, sizeof(segment));
		binary->segments[binary->nr_segments++] = segment;
	}
}

static bool has_debug_frame(Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return false;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header))
		if (strstr(elf_strptr(elf, names, header.sh_name) ?: "", "debug_frame"))
			return true;
	return false;
}

struct binary *binary_read(int fd)
{
	struct binary *binary = xcalloc(1, sizeof(*binary));

	binary->elf = begin_reading(fd);
	if (elf_kind(binary->elf) != ELF_K_ELF) {
		binary_free(binary);
		return NULL;
	}
	format_build_id(binary->elf, binary->build_id);
	read_segments(binary);
	binary->eh_frame = dwarf_getcfi_elf(binary->elf);
	if (has_debug_frame(binary->elf))
		binary->dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
	elf_cntl(binary->elf, ELF_C_FDDONE);
	user_symbols_read(&binary->symbols, fd);
	return binary;
}

static void free_site(void *site)
{
	step_free(((struct site *)site)->step);
	free(site);
}

void binary_free(struct binary *binary)
{
	for (size_t i = 0; i < NR_ARRIVALS; i++)
		map_free(&binary->sites[i], free_site);
	user_symbols_free(&binary->symbols);
	free(binary->segments);
	dwarf_end(binary->dwarf);
	if (binary->eh_frame)
		dwarf_cfi_end(binary->eh_frame);
	elf_end(binary->elf);
	free(binary);
}

const char *binary_build_id(const struct binary *binary)
{
	return binary->build_id;
}

static struct step *step_at(const struct binary *binary, uint64_t address)
{
	return step_find(binary->eh_frame, address) ?:
	       step_find(dwarf_getcfi(binary->dwarf), address);
}

static struct site *site_at(struct binary *binary, uint64_t address, enum arrival arrival)
{
	struct site *site = xcalloc(1, sizeof(*site));
	/* A call may be the last instruction of its function. */
	uint64_t inside = address - (arrival != ARRIVAL_EXACT);

	site->step = step_at(binary, inside);
	/* glibc's clone() ends its description early, as it would be wrong in the child. */
	if (!site->step && arrival == ARRIVAL_SYSCALL)
		site->step = step_at(binary, inside - SYSCALL_SIZE);

	site->frame = (struct frame){
		.address = address,
		.build_id = *binary->build_id ? binary->build_id : NULL,
		.user = true,
		/* Nothing has called a trampoline: a handler returns to its first instruction. */
		.exact = arrival == ARRIVAL_EXACT ||
			 (arrival == ARRIVAL_CALL && site->step && step_leaves_signal(site->step)),
	};
	user_symbols_name(&binary->symbols, address - !site->frame.exact, &site->frame);
	return site;
}

const struct site *binary_site(struct binary *binary, uint64_t offset, enum arrival arrival)
{
	struct site *site = map_get(&binary->sites[arrival], offset);

	for (size_t i = 0; !site && i < binary->nr_segments; i++) {
		const GElf_Phdr *segment = &binary->segments[i];

		if (offset < segment->p_offset || offset - segment->p_offset > segment->p_filesz)
			continue;
		site = site_at(binary, offset - segment->p_offset + segment->p_vaddr, arrival);
		map_put(&binary->sites[arrival], offset, site);
	}
	return site;
}
