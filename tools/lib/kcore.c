// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kcore.h"
#include "util.h"

struct kcore {
	int fd;
	Elf *elf;
};

struct kcore *kcore_open(void)
{
	int fd = open("/proc/kcore", O_RDONLY | O_CLOEXEC);
	struct kcore *kcore;

	if (fd < 0)
		return NULL;
	elf_version(EV_CURRENT);
	kcore = xcalloc(1, sizeof(*kcore));
	*kcore = (struct kcore){ fd, elf_begin(fd, ELF_C_READ, NULL) };
	return kcore;
}

size_t kcore_read(const struct kcore *kcore, uint64_t address, uint8_t *bytes, size_t size)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(kcore->elf, i, &segment); i++) {
		uint64_t offset = address - segment.p_vaddr;
		ssize_t done;

		if (segment.p_type != PT_LOAD || offset >= segment.p_filesz)
			continue;
		done = pread(kcore->fd, bytes, min_u64(size, segment.p_filesz - offset),
			     (off_t)(segment.p_offset + offset));
		return done < 0 ? 0 : done;
	}
	return 0;
}

/* The contents of the note of @owner and @type, or NULL. */
static const char *find_note(const struct kcore *kcore, const char *owner, uint32_t type, size_t *size)
{
	GElf_Phdr segment;
	Elf_Data *notes = NULL;
	size_t name, bytes;
	GElf_Nhdr note;

	for (int i = 0; !notes && gelf_getphdr(kcore->elf, i, &segment); i++)
		if (segment.p_type == PT_NOTE)
			notes = elf_getdata_rawchunk(kcore->elf, (int64_t)segment.p_offset, segment.p_filesz, ELF_T_NHDR);
	for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &bytes));) {
		if (note.n_type == type && !strncmp((const char *)notes->d_buf + name, owner, note.n_namesz)) {
			*size = note.n_descsz;
			return (const char *)notes->d_buf + bytes;
		}
	}
	return NULL;
}

const void *kcore_own_task(const struct kcore *kcore, size_t *size)
{
	return find_note(kcore, "CORE", NT_TASKSTRUCT, size);
}

uint64_t kcore_symbol(const struct kcore *kcore, const char *name)
{
	size_t size = 0;
	const char *note = find_note(kcore, "VMCOREINFO", 0, &size);
	char *text = xstrndup(note ?: "", size), *key = xasprintf("\nSYMBOL(%s)=", name);
	const char *line = strstr(text, key);
	uint64_t address = line ? strtoull(line + strlen(key), NULL, 16) : 0;

	free(key);
	free(text);
	return address;
}

void kcore_close(struct kcore *kcore)
{
	if (!kcore)
		return;
	elf_end(kcore->elf);
	close(kcore->fd);
	free(kcore);
}
