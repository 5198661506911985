/* SPDX-License-Identifier: GPL-2.0 */
/* A vmlinux, a module's file or a program's, read through libdw. */
#ifndef KRETSTACK_LINES_IMAGE_H
#define KRETSTACK_LINES_IMAGE_H

#include <elfutils/libdw.h>
#include <time.h>

#include "stream/model.h"

/* In hex, with its NUL. */
#define BUILD_ID_SIZE 129

struct image;
struct unit;
struct units;

/* An address that has been described. */
struct place {
	const struct image *image;
	struct unit *unit;		/* NULL if none has the address */
	Dwarf_Addr pc;
	const char *file;
	unsigned int line;
	struct inlined *inlined;
	size_t nr_inlined;
};

/* Where a function starts in the file. */
struct routine {
	const char *name;
	uint64_t address;
	uint64_t size;
	uint32_t section;
};

static inline uint64_t routine_last_byte(const struct routine *routine)
{
	return routine->address + routine->size - 1;
}

void build_id_format(char id[BUILD_ID_SIZE], const unsigned char *bits, size_t size);

/* Returns NULL, and the reason unless @reason is NULL, for what is no ELF file. */
struct image *image_open(const char *path, const char **reason);
/* The same, for a file that is open. It takes @fd over. */
struct image *image_adopt(const char *path, int fd, const char **reason);
/* Looks in /usr/lib/debug/.build-id, then asks the servers in $DEBUGINFOD_URLS. */
struct image *image_find(const char *build_id);
void image_close(struct image *image);

/* "" if it has none. */
const char *image_build_id(const struct image *image);
bool image_has_lines(struct image *image);

/* Added to an address of a program or library, it gives that in the image. */
uint64_t image_bias(struct image *image);

/* There are none without debug information. */
const struct units *image_units(struct image *image);

/* Sorted by name. */
const struct routine *image_all_symbols(struct image *image, size_t *count);
/* The functions of that name are the @count ones from the result on. */
const struct routine *image_symbols(struct image *image, const char *name, size_t *count);

/* Where @routine's lines begin. The NOPs before that would get those of the function above. */
uint64_t image_first_line(struct image *image, const struct routine *routine);
/* The debug information of @routine's code, or NULL. */
Dwarf_Die *image_function(struct image *image, const struct routine *routine);

/* Gives @frame the source of the code at @address. Those strings are the image's. */
void image_describe(struct image *image, uint64_t address, struct frame *frame);
/* Warns if a frame that was shown had no line because a part of split DWARF is missing. */
void image_explain(struct image *image);

/* A row of the line table. Lines and columns count from 1. */
struct position {
	unsigned int line;
	unsigned int column;
	Dwarf_Addr pc;
	bool starts_statement;
};

/* These take the place of a frame that has been described. */

/* That the compiler ran in, or NULL. */
const char *place_directory(const struct place *place);
/* When the image was last written. */
struct timespec place_build_time(const struct place *place);
bool place_is_by_gcc(const struct place *place);
/* Whether the source has a label for goto there. */
bool place_has_label(const struct place *place);
/* All that its unit's line table has in @file, named as in a frame. They are to be freed. */
struct position *place_positions(const struct place *place, const char *file, size_t *count);

#endif
