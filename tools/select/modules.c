// SPDX-License-Identifier: GPL-2.0
#include <bpf/libbpf.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "modules.h"
#include "pattern.h"

static void list_functions(struct module *module, Elf *elf)
{
	GElf_Shdr header = {};
	Elf_Data *data = elf_getdata(module_elf_section(elf, ".symtab", &header), NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

		if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    symbol.st_shndx != SHN_UNDEF)
			symbols_add(&module->functions, name, module->name,
				    (uint64_t)symbol.st_shndx << 32 | symbol.st_value,
				    GELF_ST_BIND(symbol.st_info) == STB_LOCAL);
	}
}

/* libbpf parses split BTF only from a path, and cannot uncompress. */
static int copy_image(Elf *elf)
{
	bool relocates = libbpf_major_version() > 1 || libbpf_minor_version() >= 5;
	GElf_Shdr header;
	const char *bytes;
	size_t size;
	int fd;

	if (!module_elf_section(elf, ".BTF", &header) ||
	    (module_elf_section(elf, ".BTF.base", &header) && !relocates))
		return -1;
	bytes = elf_rawfile(elf, &size);
	fd = bytes ? memfd_create("module", MFD_CLOEXEC) : -1;
	if (fd >= 0 && write(fd, bytes, size) != (ssize_t)size) {
		close(fd);
		return -1;
	}
	return fd;
}

static void read_file(struct module *module)
{
	int fd;
	Elf *elf = module_elf_open(module->path, &fd);

	if (!elf)
		return;
	list_functions(module, elf);
	module->image = copy_image(elf);
	elf_end(elf);
	close(fd);
}

static enum presence locate(struct module *module, const struct module_files *files)
{
	enum module_origin origin;

	if (module_is_loaded(module->name))
		return MODULE_LOADED;
	if (!strcmp(module->name, VMLINUX) || module_in_sysfs(module->name))
		return MODULE_BUILT_IN;
	module->path = module_find(module->name, files, &origin);
	module->named = origin == ORIGIN_COMMAND_LINE;
	if (module->path)
		read_file(module);
	return origin == ORIGIN_BUILT_IN ? MODULE_BUILT_IN : MODULE_ABSENT;
}

struct module *module_get(struct module **list, const char *name, const struct module_files *files)
{
	struct module *module;

	for (module = *list; module; module = module->next)
		if (!strcmp(module->name, name))
			return module;
	module = xcalloc(1, sizeof(*module));
	*module = (struct module){ .next = *list, .name = xstrdup(name), .image = -1 };
	module->number = *list ? (*list)->number + 1 : 1;
	module->presence = locate(module, files);
	*list = module;
	return module;
}

void modules_free(struct module *list)
{
	while (list) {
		struct module *next = list->next;

		if (list->image >= 0)
			close(list->image);
		symbols_free(&list->functions);
		free(list->path);
		free(list->name);
		free(list);
		list = next;
	}
}
