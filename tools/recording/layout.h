/* SPDX-License-Identifier: GPL-2.0 */
/* The bytes of a recording. docs/recording.md describes them; they can only grow. */
#ifndef KRETSTACK_RECORDING_LAYOUT_H
#define KRETSTACK_RECORDING_LAYOUT_H

#include <stdint.h>

#include <uapi/kretstack.h>

/* As in PNG, the odd bytes show up a transfer that treated the file as text. */
#define RECORDING_MAGIC		"\x89KRETSTACK\r\n"

/* Format 1 has the same layout, and no trees. */
#define RECORDING_VERSION	2

struct file_header {
	char magic[12];
	uint32_t version;
};

/* A zlib stream of packed records follows. */
struct block_header {
	uint32_t size;
	uint32_t inverse;		/* ~size: tells a damaged size from a cut file */
};

/* A block is closed once it holds this many packed bytes. */
#define BLOCK_TARGET		(64UL * 1024)
#define BLOCK_MAX		(256UL * 1024)
#define BLOCK_STORED_MAX	(BLOCK_MAX + 1024)

enum note_type {
	NOTE_HOST = KS_REC_FILE_BASE,
	NOTE_BUILD,
	NOTE_PROTOTYPE,
	NOTE_PARAMETER,
	NOTE_ENUMERATOR,
	NOTE_END,
	NOTE_PLACE,
	NOTE_TAG,
	NOTE_FACT,
	NOTE_MEMBER,
	NOTE_UNKNOWN,		/* and all after it */
};

#define PROTOTYPE_MORE_ARGS	(1 << 0)
#define PROTOTYPE_SYSCALL	(1 << 1)

#define PARAMETER_AGGREGATE	(1ULL << 32)

#define TAG_FROM_GLOB		(1ULL << 32)

#define NOTE_STRINGS_MAX	4

/* What a recording adds to the module's stream. */
struct note {
	struct ks_rec rec;
	uint64_t number;
	char strings[];
};

#endif
