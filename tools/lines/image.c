// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image.h"
#include "lib/map.h"
#include "lib/unzstd.h"
#include "lib/util.h"
#include "units.h"

struct image {
	Dwfl *dwfl;
	Dwfl_Module *module;
	char build_id[BUILD_ID_SIZE];
	struct routine *symbols;		/* by name; read when first needed */
	size_t nr_symbols;
	struct units units;		/* read when first needed */
	bool has_units;
	struct map places;		/* by address */
	struct timespec written;
	struct unit *without_dwo;	/* the last that a frame was in */
	bool missed_dwo;
};

static int find_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			  const char *file, const char *link, GElf_Word crc, char **path)
{
	int fd = dwfl_standard_find_debuginfo(module, data, name, base, file, link, crc, path);

	return fd < 0 ? fd : unzstd_elf(fd);
}

/* With these, libdw checks the build id of any separate debug file that it opens. */
static const Dwfl_Callbacks callbacks = {
	.find_elf = dwfl_build_id_find_elf,
	.find_debuginfo = find_debuginfo,
	.section_address = dwfl_offline_section_address,
};

void build_id_format(char id[BUILD_ID_SIZE], const unsigned char *bits, size_t size)
{
	*id = '\0';
	for (size_t i = 0; size <= BUILD_ID_SIZE / 2 && i < size; i++)
		snprintf(id + 2 * i, 3, "%02x", bits[i]);
}

struct image *image_adopt(const char *path, int fd, const char **reason)
{
	const unsigned char *bits;
	struct stat status = {};
	struct image *image;
	GElf_Addr address;
	int size;

	fstat(fd, &status);
	fd = unzstd_elf(fd);
	if (fd < 0) {
		if (reason)
			*reason = errno == EBADMSG ? "its zstd data is damaged" : strerror(errno);
		return NULL;
	}

	image = xcalloc(1, sizeof(*image));
	image->written = status.st_mtim;
	image->dwfl = dwfl_begin(&callbacks);
	image->module = dwfl_report_offline(image->dwfl, "", path, fd);
	if (!image->module) {
		if (reason)
			*reason = dwfl_errmsg(-1);
		close(fd);
		image_close(image);
		return NULL;
	}
	dwfl_report_end(image->dwfl, NULL, NULL);
	size = dwfl_module_build_id(image->module, &bits, &address);
	if (size > 0)
		build_id_format(image->build_id, bits, size);
	return image;
}

struct image *image_open(const char *path, const char **reason)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		return image_adopt(path, fd, reason);
	if (reason)
		*reason = strerror(errno);
	return NULL;
}

struct image *image_find(const char *build_id)
{
	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwfl_Module *wanted = dwfl ? dwfl_report_module(dwfl, "", 0, 0) : NULL;
	size_t size = strnlen(build_id, BUILD_ID_SIZE - 1) / 2;
	unsigned char bits[BUILD_ID_SIZE / 2];
	struct image *image = NULL;
	char *path = NULL;
	int fd = -1;

	for (size_t i = 0; i < size; i++)
		bits[i] = strtoul((char []){ build_id[2 * i], build_id[2 * i + 1], 0 }, NULL, 16);
	if (size && !dwfl_module_report_build_id(wanted, bits, size, 0))
		fd = dwfl_standard_find_debuginfo(wanted, NULL, "", 0, NULL, NULL, 0, &path);
	if (fd >= 0)
		image = image_adopt(path ?: build_id, fd, NULL);
	free(path);
	dwfl_end(dwfl);
	return image;
}

static void free_place(void *place)
{
	free(((struct place *)place)->inlined);
	free(place);
}

void image_close(struct image *image)
{
	if (!image)
		return;
	map_free(&image->places, free_place);
	units_free(&image->units);
	free(image->symbols);
	dwfl_end(image->dwfl);
	free(image);
}

const char *image_build_id(const struct image *image)
{
	return image->build_id;
}

bool image_has_lines(struct image *image)
{
	Dwarf_Addr bias;

	return dwfl_module_getdwarf(image->module, &bias);
}

uint64_t image_bias(struct image *image)
{
	GElf_Addr bias = 0;

	dwfl_module_getelf(image->module, &bias);
	return bias;
}

const struct units *image_units(struct image *image)
{
	Dwarf_Addr bias = 0;
	Dwarf *dwarf;

	if (!image->has_units) {
		dwarf = dwfl_module_getdwarf(image->module, &bias);
		units_read(&image->units, dwarf, bias);
		image->has_units = true;
	}
	return &image->units;
}

static int compare_symbols(const void *a, const void *b)
{
	return strcmp(((const struct routine *)a)->name, ((const struct routine *)b)->name);
}

static void read_symbols(struct image *image)
{
	int count = dwfl_module_getsymtab(image->module);

	image->symbols = xcalloc(count > 0 ? count : 1, sizeof(*image->symbols));
	for (int i = 1; i < count; i++) {
		GElf_Word section;
		GElf_Addr address;
		GElf_Sym entry;
		const char *name = dwfl_module_getsym_info(image->module, i, &entry, &address,
							   &section, NULL, NULL);

		/* Labels in assembly code have no type. */
		if (name && entry.st_shndx != SHN_UNDEF &&
		    (GELF_ST_TYPE(entry.st_info) == STT_FUNC ||
		     GELF_ST_TYPE(entry.st_info) == STT_NOTYPE))
			image->symbols[image->nr_symbols++] =
				(struct routine){ name, address, entry.st_size, section };
	}
	qsort(image->symbols, image->nr_symbols, sizeof(*image->symbols), compare_symbols);
}

const struct routine *image_all_symbols(struct image *image, size_t *count)
{
	if (!image->symbols)
		read_symbols(image);
	*count = image->nr_symbols;
	return image->symbols;
}

const struct routine *image_symbols(struct image *image, const char *name, size_t *count)
{
	const struct routine *first;

	if (!image->symbols)
		read_symbols(image);
	*count = 0;
	first = bsearch(&(struct routine){ .name = name }, image->symbols, image->nr_symbols,
			sizeof(*first), compare_symbols);
	if (!first)
		return NULL;
	while (first > image->symbols && !strcmp(first[-1].name, name))
		first--;
	while (first + *count < image->symbols + image->nr_symbols &&
	       !strcmp(first[*count].name, name))
		++*count;
	return first;
}

Dwarf_Die *image_function(struct image *image, const struct routine *routine)
{
	const struct units *units = image_units(image);
	Dwarf_Addr last = routine_last_byte(routine) - units->bias;
	struct unit *unit = routine->size ? units_find(units, last) : NULL;

	if (!unit || dwarf_srclang(&unit->die) == DW_LANG_Mips_Assembler)
		return NULL;
	return map_get(unit_functions(unit), last);
}

uint64_t image_first_line(struct image *image, const struct routine *routine)
{
	Dwarf_Die *function = image_function(image, routine);
	Dwarf_Addr base, start, end;

	if (!function || dwarf_ranges(function, 0, &base, &start, &end) <= 0)
		return routine->address;
	return start + image_units(image)->bias;
}

static const char *directory_of(Dwarf_Die *unit)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
}

/* Leaves out the directory that the compiler ran in. */
static const char *short_path(Dwarf_Die *unit, const char *path)
{
	const char *directory = directory_of(unit);
	size_t length = directory ? strlen(directory) : 0;

	if (!path)
		return NULL;
	if (length && !strncmp(path, directory, length) && path[length] == '/')
		path += length + 1;
	while (!strncmp(path, "./", 2))
		path += 2;
	return path;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) ? 0 : number;
}

/*
 * The line table gives the place in the innermost inlined function. Each inlined
 * function gives the place of its own call, which is in the one around it.
 */
static void find_inlined(struct place *place)
{
	Dwarf_Die *unit = &place->unit->skeleton, *calls;
	size_t count, nr_files;
	Dwarf_Files *files;

	if (dwarf_getsrcfiles(unit, &files, &nr_files))
		return;
	calls = unit_scopes(place->unit, place->pc, &count);
	place->inlined = xcalloc(count, sizeof(*place->inlined));
	while (count--) {
		Dwarf_Word file = number_of(&calls[count], DW_AT_call_file);

		if (dwarf_tag(&calls[count]) != DW_TAG_inlined_subroutine)
			continue;
		place->inlined[place->nr_inlined++] = (struct inlined){
			dwarf_diename(&calls[count]) ?: "?", place->file, place->line
		};
		place->line = number_of(&calls[count], DW_AT_call_line);
		place->file = place->line ?
			short_path(unit, dwarf_filesrc(files, file, NULL, NULL)) : NULL;
	}
	free(calls);
}

static struct place *find_place(struct image *image, uint64_t address)
{
	struct place *place = xcalloc(1, sizeof(*place));
	const struct units *units = image_units(image);
	Dwarf_Addr pc = address - units->bias;
	struct unit *unit = units_find(units, pc);
	Dwarf_Line *entry = unit ? dwarf_getsrc_die(&unit->skeleton, pc) : NULL;
	int line;

	place->image = image;
	place->unit = unit;
	place->pc = pc;
	/* Without its .dwo, nothing says whether the line is of a function that was inlined. */
	if (!entry || unit->lacks_dwo || dwarf_lineno(entry, &line))
		return place;
	place->line = line;
	place->file = line ? short_path(&unit->skeleton, dwarf_linesrc(entry, NULL, NULL)) : NULL;
	find_inlined(place);
	return place;
}

void image_describe(struct image *image, uint64_t address, struct frame *frame)
{
	struct place *place = map_get(&image->places, address);

	if (!place) {
		place = find_place(image, address);
		map_put(&image->places, address, place);
	}
	if (place->unit && place->unit->lacks_dwo) {
		image->without_dwo = place->unit;
		frame->missed = &image->missed_dwo;
	}
	frame->place = place;
	frame->file = place->file;
	frame->line = place->line;
	frame->inlined = place->inlined;
	frame->nr_inlined = place->nr_inlined;
}

void image_explain(struct image *image)
{
	Dwarf_Attribute attribute;
	Dwarf_Die *unit;

	if (!image || !image->missed_dwo)
		return;
	unit = &image->without_dwo->skeleton;
	warning("some frames have no source lines: their debug information is split into .dwo files, and %s, built in %s, is missing or of another build",
		dwarf_formstring(dwarf_attr(unit, DW_AT_dwo_name, &attribute) ?:
				 dwarf_attr(unit, DW_AT_GNU_dwo_name, &attribute)) ?: "one",
		directory_of(unit) ?: ".");
}

const char *place_directory(const struct place *place)
{
	return directory_of(&place->unit->skeleton);
}

struct timespec place_build_time(const struct place *place)
{
	return place->image->written;
}

bool place_is_by_gcc(const struct place *place)
{
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(&place->unit->die, DW_AT_producer, &attribute));

	return producer && !strncmp(producer, "GNU C", strlen("GNU C"));
}

bool place_has_label(const struct place *place)
{
	size_t count;
	Dwarf_Die *scopes = unit_scopes(place->unit, place->pc, &count), child;
	bool found = false;
	Dwarf_Addr pc;

	while (count--)
		for (int end = dwarf_child(&scopes[count], &child); !end; end = dwarf_siblingof(&child, &child))
			found |= dwarf_tag(&child) == DW_TAG_label && !dwarf_lowpc(&child, &pc) &&
				 pc == place->pc;
	free(scopes);
	return found;
}

struct position *place_positions(const struct place *place, const char *file, size_t *count)
{
	Dwarf_Die *unit = &place->unit->skeleton;
	struct position *positions = NULL;
	Dwarf_Lines *rows;
	size_t nr_rows;

	*count = 0;
	if (dwarf_getsrclines(unit, &rows, &nr_rows))
		return NULL;
	for (size_t i = 0; i < nr_rows; i++) {
		Dwarf_Line *row = dwarf_onesrcline(rows, i);
		struct position position = {};
		int line, column;

		if (dwarf_lineno(row, &line) || dwarf_linecol(row, &column) || line <= 0 ||
		    column <= 0 ||
		    strcmp(short_path(unit, dwarf_linesrc(row, NULL, NULL)) ?: "", file) != 0)
			continue;
		position.line = line;
		position.column = column;
		dwarf_lineaddr(row, &position.pc);
		dwarf_linebeginstatement(row, &position.starts_statement);
		positions = xgrow(positions, *count, sizeof(*positions));
		positions[(*count)++] = position;
	}
	return positions;
}
