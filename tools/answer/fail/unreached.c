// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/arch.h"
#include "stream/identity.h"
#include "unreached.h"

struct object {
	Elf *elf;
	Elf_Data *symbols;
	size_t names;			/* the index of the section */
	struct rig *rig;
	struct unreached *unreached;
};

static const char *name_of(const struct object *object, const GElf_Sym *symbol)
{
	return elf_strptr(object->elf, object->names, symbol->st_name) ?: "";
}

/*
 * Fills in the frame for a call that returns to @address in a section. Gives true if it was reached,
 * under any of the names that its function has.
 */
static bool find_caller(const struct object *object, size_t section, uint64_t address, struct frame *frame)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(object->symbols, i, &symbol); i++) {
		if (symbol.st_shndx != section || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
		    address - symbol.st_value - 1 >= symbol.st_size)
			continue;
		if (map_get(&object->rig->reached, identity_of_name(address - symbol.st_value, name_of(object, &symbol))))
			return true;
		if (!frame->function)
			*frame = (struct frame){
				.function = name_of(object, &symbol), .module = object->rig->subject.module,
				.offset = address - symbol.st_value, .size = symbol.st_size,
			};
	}
	return false;
}

static void add_call(const struct object *object, const char *function, size_t section, uint64_t address, bool is_jump)
{
	struct stack *stack = xcalloc(1, sizeof(*stack) + 2 * sizeof(*stack->frames));
	struct unreached *unreached = object->unreached;
	bool was_reached = find_caller(object, section, address, &stack->frames[1]) ||
			   (is_jump && map_get(&object->rig->reached, identity_of_name(0, function)));

	stack->nr_frames = 2;
	stack->frames[0] = (struct frame){ .function = function, .exact = true };
	unreached->total++;
	if (!was_reached) {
		unreached->calls = xgrow(unreached->calls, unreached->count, sizeof(struct stack *));
		unreached->calls[unreached->count] = stack_copy(stack);
		site_add_lines(&object->rig->subject, unreached->calls[unreached->count++]);
	}
	free(stack);
}

static void search_relocations(const struct object *object, Elf_Scn *section, size_t target)
{
	Elf_Data *relocations = elf_getdata(section, NULL), *code = elf_getdata(elf_getscn(object->elf, target), NULL);
	GElf_Rela relocation;
	GElf_Sym symbol;

	for (int i = 0; relocations && code && code->d_buf && gelf_getrela(relocations, i, &relocation); i++) {
		uint64_t after;
		bool is_jump;

		if (relocation.r_offset >= code->d_size ||
		    !gelf_getsym(object->symbols, (int)GELF_R_SYM(relocation.r_info), &symbol) ||
		    symbol.st_shndx != SHN_UNDEF || !strings_contain(&object->rig->probes.fallible, name_of(object, &symbol)))
			continue;
		after = ARCH_NATIVE->after_relocated_call(GELF_R_TYPE(relocation.r_info), code->d_buf, relocation.r_offset,
							  &is_jump);
		if (after)
			add_call(object, name_of(object, &symbol), target, after, is_jump);
	}
}

void unreached_find(struct unreached *unreached, struct rig *rig, const char *path)
{
	struct object object = { .rig = rig, .unreached = unreached };
	GElf_Shdr header = {};
	int fd;

	object.elf = module_elf_open(path, &fd);
	if (!object.elf)
		return;
	object.symbols = elf_getdata(module_elf_section(object.elf, ".symtab", &header), NULL);
	object.names = header.sh_link;
	for (Elf_Scn *section = NULL; object.symbols && (section = elf_nextscn(object.elf, section));) {
		GElf_Shdr target;

		if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
		    gelf_getshdr(elf_getscn(object.elf, header.sh_info), &target) && target.sh_flags & SHF_EXECINSTR)
			search_relocations(&object, section, header.sh_info);
	}
	elf_end(object.elf);
	close(fd);
}

void unreached_free(struct unreached *unreached)
{
	for (size_t i = 0; i < unreached->count; i++)
		stack_free(unreached->calls[i]);
	free(unreached->calls);
}
