// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "unzstd.h"
#include "util.h"

#ifndef ELFCOMPRESS_ZSTD
#define ELFCOMPRESS_ZSTD 2
#endif

/* Several times a distribution's vmlinux with its debug information. */
#define PLAIN_MOST	((off_t)4 << 30)
#define CHUNK		((size_t)128 * 1024)

static bool read_at(int fd, void *to, size_t size, uint64_t offset)
{
	return pread(fd, to, size, (off_t)offset) == (ssize_t)size;
}

/* Adds what @size bytes at @offset of @from hold to the end of @to. Returns 0 or an errno. */
static int append_plain(int to, int from, uint64_t offset, uint64_t size)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	char *buffers = xcalloc(2, CHUNK);
	ZSTD_inBuffer in = { .src = buffers };
	size_t pending = 1;
	int error = 0;

	if (!stream)
		out_of_memory();
	while (!error && (pending || size || in.pos < in.size)) {
		ZSTD_outBuffer out = { .dst = buffers + CHUNK, .size = CHUNK };

		if (in.pos == in.size) {
			in = (ZSTD_inBuffer){ .src = buffers, .size = min_u64(size, CHUNK) };
			if (!read_at(from, buffers, in.size, offset))
				error = EBADMSG;
			offset += in.size;
			size -= in.size;
		}
		pending = ZSTD_decompressStream(stream, &out, &in);
		/* With no input left and no output made, the data was cut short. */
		if (ZSTD_isError(pending) || (pending && !in.size && !out.pos))
			error = EBADMSG;
		else if (write(to, out.dst, out.pos) != (ssize_t)out.pos)
			error = ENOMEM;
		else if (lseek(to, 0, SEEK_CUR) > PLAIN_MOST)
			error = EFBIG;
	}
	free(buffers);
	ZSTD_freeDStream(stream);
	return error;
}

/* Closes @fd, and gives @copy in its place unless there was an @error. */
static int replace(int fd, int copy, int error)
{
	close(fd);
	if (!error)
		return copy;
	if (copy >= 0)
		close(copy);
	errno = error;
	return -1;
}

static int expand_file(int fd)
{
	struct stat status;
	uint32_t magic;
	int copy;

	if (!read_at(fd, &magic, sizeof(magic), 0) || magic != ZSTD_MAGICNUMBER ||
	    fstat(fd, &status))
		return fd;
	copy = memfd_create("elf", MFD_CLOEXEC);
	return replace(fd, copy, copy < 0 ? errno : append_plain(copy, fd, 0, status.st_size));
}

/* Returns 0 or an errno. */
static int copy_file(int fd, int *copy)
{
	off_t offset = 0;
	ssize_t size;

	*copy = memfd_create("elf", MFD_CLOEXEC);
	if (*copy < 0)
		return errno;
	do {
		size = sendfile(*copy, fd, &offset, 1 << 30);
	} while (size > 0);
	return size ? errno : 0;
}

/* The plain data goes at the end of @copy, and the header at @place is pointed there. */
static int expand_section(int copy, int fd, Elf64_Shdr section, const Elf64_Chdr *plain,
			  uint64_t place)
{
	off_t start = (lseek(copy, 0, SEEK_END) + 15) & ~(off_t)15;
	int error;

	lseek(copy, start, SEEK_SET);
	error = append_plain(copy, fd, section.sh_offset + sizeof(*plain),
			     section.sh_size - sizeof(*plain));
	if (!error && (uint64_t)(lseek(copy, 0, SEEK_CUR) - start) != plain->ch_size)
		error = EBADMSG;
	if (error)
		return error;

	section.sh_flags &= ~(uint64_t)SHF_COMPRESSED;
	section.sh_offset = start;
	section.sh_size = plain->ch_size;
	section.sh_addralign = plain->ch_addralign;
	return pwrite(copy, &section, sizeof(section), (off_t)place) < 0 ? errno : 0;
}

static int expand_sections(int fd)
{
	int copy = -1, error = 0;
	Elf64_Ehdr header;

	if (!read_at(fd, &header, sizeof(header), 0) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
		return fd;

	for (size_t i = 0; i < header.e_shnum && !error; i++) {
		uint64_t place = header.e_shoff + i * sizeof(Elf64_Shdr);
		Elf64_Shdr section;
		Elf64_Chdr plain;

		if (!read_at(fd, &section, sizeof(section), place))
			break;
		if (!(section.sh_flags & SHF_COMPRESSED) || section.sh_size < sizeof(plain) ||
		    !read_at(fd, &plain, sizeof(plain), section.sh_offset) ||
		    plain.ch_type != ELFCOMPRESS_ZSTD)
			continue;
		if (copy < 0)
			error = copy_file(fd, &copy);
		if (!error)
			error = expand_section(copy, fd, section, &plain, place);
	}
	return copy < 0 && !error ? fd : replace(fd, copy, error);
}

int unzstd_elf(int fd)
{
	fd = expand_file(fd);
	return fd < 0 ? fd : expand_sections(fd);
}
