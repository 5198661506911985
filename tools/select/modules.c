// SPDX-License-Identifier: GPL-2.0
#include <bpf/libbpf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "lib/system.h"
#include "modules.h"
#include "pattern.h"

static Elf_Scn *find_section(Elf *elf, const char *wanted, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, header))
		if (!strcmp(elf_strptr(elf, names, header->sh_name) ?: "", wanted))
			return section;
	return NULL;
}

/* Does .modinfo have @key, such as "name=", with @value as its first word? */
static bool info_is(Elf *elf, const char *key, const char *value)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(find_section(elf, ".modinfo", &header), NULL);
	size_t key_length = strlen(key), length = strlen(value);

	for (size_t at = 0; data && data->d_buf && at + key_length + length < data->d_size;) {
		const char *entry = (const char *)data->d_buf + at;

		if (!strncmp(entry, key, key_length))
			return !strncmp(entry + key_length, value, length) &&
			       strchr(" ", entry[key_length + length]);
		at += strnlen(entry, data->d_size - at) + 1;
	}
	return false;
}

static void list_functions(struct module *module, Elf *elf)
{
	GElf_Shdr header = {};
	Elf_Data *data = elf_getdata(find_section(elf, ".symtab", &header), NULL);
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);

		if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
		    symbol.st_shndx != SHN_UNDEF)
			symbols_add(&module->functions, name, module->name,
				    (uint64_t)symbol.st_shndx << 32 | symbol.st_value);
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

	if (!find_section(elf, ".BTF", &header) ||
	    (find_section(elf, ".BTF.base", &header) && !relocates))
		return -1;
	bytes = elf_rawfile(elf, &size);
	fd = bytes ? memfd_create("module", MFD_CLOEXEC) : -1;
	if (fd >= 0 && write(fd, bytes, size) != (ssize_t)size) {
		close(fd);
		return -1;
	}
	return fd;
}

/* Returns true if @path is a file of this module, even one for another kernel. */
static bool read_file(struct module *module, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct utsname names;
	bool matches;
	Elf *elf;

	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	elf = dwelf_elf_begin(fd);
	matches = elf && info_is(elf, "name=", module->name);
	uname(&names);
	if (matches && !info_is(elf, "vermagic=", names.release)) {
		warning("%s is built for another kernel than %s", path, names.release);
	} else if (matches) {
		module->path = xstrdup(path);
		list_functions(module, elf);
		module->image = copy_image(elf);
	}
	elf_end(elf);
	close(fd);
	return matches;
}

/* The COMMAND may be insmod, or a shell's line that has one. */
static bool read_named_file(struct module *module, const struct options *options)
{
	bool found = false;

	for (size_t i = 0; !found && i < options->module_files.count; i++)
		found = read_file(module, options->module_files.items[i]);
	for (char **arg = options->child; !found && arg && *arg; arg++) {
		char *copy = xstrdup(*arg), *rest = copy, *word;

		found = strstr(*arg, ".ko") && read_file(module, *arg);
		while (!found && (word = strsep(&rest, " \t\n;&|()'\"")))
			found = strstr(word, ".ko") && read_file(module, word);
		free(copy);
	}
	return found;
}

static bool has_sysfs(const char *name, const char *file)
{
	char *path = xasprintf("/sys/module/%s/%s", name, file);
	bool exists = path_exists(path);

	free(path);
	return exists;
}

static enum presence find_file(struct module *module, const struct options *options)
{
	enum presence presence = MODULE_ABSENT;
	char *path;

	module->named = read_named_file(module, options);
	if (module->named)
		return MODULE_ABSENT;
	if (run_helper((char *[]){ "modinfo", "-n", "--", module->name, NULL }, &path)) {
		if (strstr(path, "(builtin)"))
			presence = MODULE_BUILT_IN;
		else
			read_file(module, path);
	}
	free(path);
	return presence;
}

static enum presence locate(struct module *module, const struct options *options)
{
	if (has_sysfs(module->name, "initstate"))
		return MODULE_LOADED;
	if (!strcmp(module->name, VMLINUX) || has_sysfs(module->name, ""))
		return MODULE_BUILT_IN;
	return find_file(module, options);
}

char *module_file(const char *name, const struct options *options)
{
	struct module *module = xcalloc(1, sizeof(*module));
	char *path;

	*module = (struct module){ .name = xstrdup(name), .image = -1 };
	find_file(module, options);
	path = module->path;
	module->path = NULL;
	modules_free(module);
	return path;
}

struct module *module_get(struct module **list, const char *name, const struct options *options)
{
	struct module *module;

	for (module = *list; module; module = module->next)
		if (!strcmp(module->name, name))
			return module;
	module = xcalloc(1, sizeof(*module));
	*module = (struct module){ .next = *list, .name = xstrdup(name), .image = -1 };
	module->number = *list ? (*list)->number + 1 : 1;
	module->presence = locate(module, options);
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
