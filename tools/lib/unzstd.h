/* SPDX-License-Identifier: GPL-2.0 */
/* ELF files that are compressed with zstd, which not every build of elfutils can read. */
#ifndef KRETSTACK_LIB_UNZSTD_H
#define KRETSTACK_LIB_UNZSTD_H

/*
 * Takes @fd over. If the file or any of its sections is compressed with zstd, returns a
 * plain copy in memory; otherwise @fd. Returns -1 with errno set if it cannot be uncompressed.
 */
int unzstd_elf(int fd);

#endif
