// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "builds.h"
#include "image.h"

/* Far less than it takes to unload one build of a module and load another. */
#define RECHECK_NS	(5 * NS_PER_MS)
#define NOTES_MAX	4096

struct build {
	const char *module;
	char id[BUILD_ID_SIZE];
	uint64_t checked_ns;
	bool settled;			/* it is final, so the kernel is not asked again */
	char name[];
};

static int compare_builds(const void *a, const void *b)
{
	return strcmp(((const struct build *)a)->module, ((const struct build *)b)->module);
}

static struct build *build_of(struct builds *builds, const char *module)
{
	struct build **found = tfind(&(struct build){ .module = module }, &builds->tree,
				     compare_builds);
	size_t size = strlen(module) + 1;
	struct build *build;

	if (found)
		return *found;
	build = xcalloc(1, sizeof(*build) + size);
	build->module = memcpy(build->name, module, size);
	xtsearch(build, &builds->tree, compare_builds);
	return build;
}

static void find_in_notes(const unsigned char *notes, size_t size, char id[BUILD_ID_SIZE])
{
	for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
		size_t name = at + sizeof(Elf64_Nhdr), bits;
		Elf64_Nhdr note;

		memcpy(&note, notes + at, sizeof(note));
		bits = name + ((note.n_namesz + 3UL) & ~3UL);
		at = bits + ((note.n_descsz + 3UL) & ~3UL);
		if (at <= size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(notes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			build_id_format(id, notes + bits, note.n_descsz);
	}
}

static void read_loaded(const char *module, char id[BUILD_ID_SIZE])
{
	char *path = *module ? xasprintf("/sys/module/%s/notes/.note.gnu.build-id", module) :
			       xstrdup("/sys/kernel/notes");
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	unsigned char notes[NOTES_MAX];
	ssize_t size;

	free(path);
	if (fd < 0)
		return;
	size = read(fd, notes, sizeof(notes));
	if (size > 0)
		find_in_notes(notes, size, id);
	close(fd);
}

/* For a module that came and went before the kernel could be asked. */
static void read_from_file(const struct module_files *files, struct build *build)
{
	enum module_origin origin;
	char *path = module_find(build->module, files, &origin);
	struct image *image = path ? image_open(path, NULL) : NULL;

	if (image)
		snprintf(build->id, sizeof(build->id), "%s", image_build_id(image));
	image_close(image);
	free(path);
}

static void refresh(const struct module_files *files, struct build *build)
{
	bool first = !build->checked_ns;
	uint64_t now = monotonic_ns();
	char id[BUILD_ID_SIZE] = "";

	if (build->settled || (!first && now - build->checked_ns < RECHECK_NS))
		return;
	build->checked_ns = now;
	build->settled = !*build->module;
	read_loaded(build->module, id);
	if (*id && !first && strcmp(id, build->id) != 0) {
		/* A stack does not say which of the builds it ran in. */
		if (*build->id)
			warning("module %s was replaced by another build: its frames get no source lines from here on",
				build->module);
		*build->id = '\0';
		build->settled = true;
	} else if (*id) {
		memcpy(build->id, id, sizeof(id));
	} else if (first && *build->module) {
		read_from_file(files, build);
	}
}

void builds_watch(struct builds *builds, const struct module_files *files)
{
	FILE *modules = fopen("/proc/modules", "re");
	char *line = NULL;
	size_t size = 0;

	builds->live = files;
	if (!modules)
		return;
	/* Any of them may be gone by the time that its frames are read. */
	while (getline(&line, &size, modules) > 0) {
		struct build *build;

		line[strcspn(line, " ")] = '\0';
		build = build_of(builds, line);
		read_loaded(line, build->id);
		build->checked_ns = 1;
	}
	free(line);
	fclose(modules);
}

const char *builds_get(struct builds *builds, const char *module)
{
	struct build *build = build_of(builds, module);

	/* A user frame has its own build id, and a path or [vdso] in place of a module. */
	if (builds->live && *module != '/' && *module != '[')
		refresh(builds->live, build);
	return build->id;
}

void builds_set(struct builds *builds, const char *module, const char *id)
{
	struct build *build = build_of(builds, module);

	snprintf(build->id, sizeof(build->id), "%s", id);
}

void builds_free(struct builds *builds)
{
	tdestroy(builds->tree, free);
	*builds = (struct builds){};
}
