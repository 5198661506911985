// SPDX-License-Identifier: GPL-2.0
/* The mapping in which a page fault has failed. */
#include <inttypes.h>
#include <unistd.h>

#include "grounds.h"
#include "stream/datum.h"

/* The kernel's VM_*. The last is set in any shared mapping, as /proc/PID/maps has it. */
enum { VM_READ = 1, VM_WRITE = 2, VM_EXEC = 4, VM_MAYSHARE = 0x80 };

/* To be freed. */
static char *describe_file(const struct node *fault, uint64_t distance)
{
	char *name = clue_string(fault, "name"), *type = clue_string(fault, "sb_type"), *text;
	uint64_t size, offset;

	if (name && type && clue_number(fault, "file_size", &size) &&
	    clue_number(fault, "page_offset", &offset)) {
		offset = offset * sysconf(_SC_PAGESIZE) + distance;
		text = xasprintf("the file \"%s\" on %s, at byte %" PRIu64 "%s its %" PRIu64, name, type,
				 offset, offset < size ? " of" : ", which is past the end of", size);
	} else {
		text = xstrdup("anonymous memory");
	}
	free(type);
	free(name);
	return text;
}

void find_mapping(struct obstacles *obstacles, const struct grounds *grounds)
{
	const struct node *fault = grounds->inquiry->root;
	uint64_t start, end, flags, address;
	char *name, *file;
	struct datum datum;
	struct call call;

	node_call(&(struct tree){}, fault, &call);
	if (!clue_number(fault, "start", &start) || !clue_number(fault, "end", &end) ||
	    !clue_number(fault, "vm_flags", &flags) || !call_lookup(&call, "address", WISH_NUMBER, &datum))
		return;
	address = datum.number.bits;
	name = clue_string(fault, "name");
	file = describe_file(fault, address - start);
	obstacles_add(obstacles, OBSTACLE_MAPPING, name ?: "",
		      "address %#" PRIx64 " is in the %c%c%c%c mapping %" PRIx64 "-%" PRIx64 " of %s", address,
		      flags & VM_READ ? 'r' : '-', flags & VM_WRITE ? 'w' : '-', flags & VM_EXEC ? 'x' : '-',
		      flags & VM_MAYSHARE ? 's' : 'p', start, end, file);
	free(file);
	free(name);
}
