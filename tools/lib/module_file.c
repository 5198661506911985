// SPDX-License-Identifier: GPL-2.0
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "module_file.h"
#include "system.h"
#include "unzstd.h"

bool module_has_sysfs(const char *name, const char *file)
{
	char *path = xasprintf("/sys/module/%s/%s", name, file);
	bool exists = path_exists(path);

	free(path);
	return exists;
}

Elf *module_elf_open(const char *path, int *fd)
{
	Elf *elf;

	*fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (*fd >= 0)
		*fd = unzstd_elf(*fd);
	if (*fd < 0)
		return NULL;
	elf_version(EV_CURRENT);
	elf = dwelf_elf_begin(*fd);
	if (!elf)
		close(*fd);
	return elf;
}

Elf_Scn *module_elf_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, header))
		if (!strcmp(elf_strptr(elf, names, header->sh_name) ?: "", name))
			return section;
	return NULL;
}

/* The first word of the .modinfo entry that starts with @key, to be freed; or NULL. */
static char *modinfo_word(const char *path, const char *key)
{
	char *word = NULL;
	GElf_Shdr header;
	Elf_Data *data;
	int fd;
	Elf *elf = path ? module_elf_open(path, &fd) : NULL;

	if (!elf)
		return NULL;
	data = elf_getdata(module_elf_section(elf, ".modinfo", &header), NULL);
	for (size_t at = 0; !word && data && data->d_buf && at < data->d_size;) {
		char *entry = xstrndup((const char *)data->d_buf + at, data->d_size - at);

		if (!strncmp(entry, key, strlen(key)))
			word = xstrndup(entry + strlen(key), strcspn(entry, " ") - strlen(key));
		at += strlen(entry) + 1;
		free(entry);
	}
	elf_end(elf);
	close(fd);
	return word;
}

static bool modinfo_is(const char *path, const char *key, const char *value)
{
	char *word = modinfo_word(path, key);
	bool equal = word && !strcmp(word, value);

	free(word);
	return equal;
}

/* @arg may be the path itself, or a line of shell that has it as one word. */
static char *find_in_argument(const char *name, const char *arg)
{
	char *copy, *rest, *word, *path = NULL;

	if (strstr(arg, ".ko") && modinfo_is(arg, "name=", name))
		return xstrdup(arg);
	copy = xstrdup(arg);
	for (rest = copy; !path && (word = strsep(&rest, " \t\n;&|()'\""));)
		if (strstr(word, ".ko") && modinfo_is(word, "name=", name))
			path = xstrdup(word);
	free(copy);
	return path;
}

static char *find_on_command_line(const char *name, const struct module_files *files)
{
	char *path = NULL;

	for (size_t i = 0; i < files->paths.count; i++)
		if (modinfo_is(files->paths.items[i], "name=", name))
			return xstrdup(files->paths.items[i]);
	for (char **arg = files->command; !path && arg && *arg; arg++)
		path = find_in_argument(name, *arg);
	return path;
}

/* The module that modprobe has for @name, to be given to kmod_module_unref(); or NULL. */
static struct kmod_module *look_up(const char *name)
{
	struct kmod_ctx *context = kmod_new(NULL, NULL);
	struct kmod_module *module = NULL;
	struct kmod_list *list = NULL;

	if (!context)
		return NULL;
	kmod_set_log_priority(context, 0);
	if (kmod_module_new_from_lookup(context, name, &list) >= 0 && list)
		module = kmod_module_get_module(list);
	kmod_module_unref_list(list);
	kmod_unref(context);
	return module;
}

static char *find_installed(const char *name, enum module_origin *origin)
{
	struct kmod_module *module = look_up(name);
	const char *path = kmod_module_get_path(module);
	char *copy = NULL;

	*origin = ORIGIN_UNKNOWN;
	if (kmod_module_get_initstate(module) == KMOD_MODULE_BUILTIN) {
		*origin = ORIGIN_BUILT_IN;
	} else if (modinfo_is(path, "name=", name)) {
		*origin = ORIGIN_INSTALLED;
		copy = xstrdup(path);
	}
	kmod_module_unref(module);
	return copy;
}

char *module_find(const char *name, const struct module_files *files, enum module_origin *origin)
{
	char *path = find_on_command_line(name, files);
	struct utsname names;

	*origin = ORIGIN_COMMAND_LINE;
	if (!path)
		path = find_installed(name, origin);
	uname(&names);
	if (!path || modinfo_is(path, "vermagic=", names.release))
		return path;
	warning("%s is built for another kernel than %s", path, names.release);
	free(path);
	return NULL;
}

char *module_installed_release(const char *name)
{
	struct kmod_module *module = look_up(name);
	char *release = modinfo_word(kmod_module_get_path(module), "vermagic=");

	kmod_module_unref(module);
	return release;
}

int module_load(const char *name)
{
	struct kmod_module *module = look_up(name);
	int ret;

	if (!module)
		return -ENODATA;
	ret = kmod_module_probe_insert_module(module, 0, NULL, NULL, NULL, NULL);
	kmod_module_unref(module);
	return ret;
}
