/* SPDX-License-Identifier: GPL-2.0 */
/* Writes records as the module does, and gives seeded random numbers. */
#ifndef WIRE_H
#define WIRE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "stream/decoder.h"

/* Last, as its fail() is a macro. */
#include <cmocka.h>

struct wire {
	_Alignas(KS_RECORD_ALIGN) char bytes[256 * 1024];
	size_t size;
	size_t start;		/* of the record being written */
};

static inline uint64_t next_random(uint64_t *state)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return *state ^ *state >> 29;
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit)
{
	return (next_random(state) >> 32) % limit;
}

static inline void *wire_put(struct wire *wire, const void *bytes, size_t size)
{
	assert_true(size <= sizeof(wire->bytes) - wire->size);
	wire->size += size;
	return memcpy(wire->bytes + wire->size - size, bytes, size);
}

static inline void wire_pad(struct wire *wire, size_t alignment)
{
	static const char zeroes[KS_RECORD_ALIGN];

	wire_put(wire, zeroes, -wire->size % alignment);
}

/* Returns the string's offset in the record. */
static inline uint32_t wire_string(struct wire *wire, const char *string)
{
	size_t offset = wire->size - wire->start;

	if (!string)
		return 0;
	wire_put(wire, string, strlen(string) + 1);
	return offset;
}

static inline void *wire_begin(struct wire *wire, const void *fixed, size_t size)
{
	wire->start = wire->size;
	return wire_put(wire, fixed, size);
}

/* May be called again after more has been put. */
static inline struct ks_rec *wire_end(struct wire *wire)
{
	struct ks_rec *rec = (struct ks_rec *)(wire->bytes + wire->start);

	wire_pad(wire, KS_RECORD_ALIGN);
	rec->size = wire->size - wire->start;
	return rec;
}

static inline struct wire *wire_new(void)
{
	struct ks_rec_hello hello = {
		{ .type = KS_REC_HELLO }, KS_MAGIC, KS_STREAM_VERSION, 0, "1"
	};
	struct wire *wire = xcalloc(1, sizeof(*wire));

	wire_begin(wire, &hello, sizeof(hello));
	wire_end(wire);
	return wire;
}

static inline struct ks_rec *wire_probe(struct wire *wire, const struct probe *probe)
{
	struct ks_rec_probe rec = {
		.rec = { KS_REC_PROBE, probe->ambiguous ? KS_PROBE_AMBIGUOUS : 0, 0 },
		.address = probe->address,
		.id = probe->id,
		.ret = probe->ret,
		.nr_args = probe->nr_args,
	};

	for (size_t i = 0; i < probe->nr_args; i++)
		rec.args[i] = probe->args[i];
	wire_begin(wire, &rec, sizeof(rec));
	wire_string(wire, probe->function);
	wire_string(wire, probe->module ?: "");
	wire_string(wire, probe->function);
	return wire_end(wire);
}

static inline struct ks_rec *wire_stack(struct wire *wire, uint32_t id, const struct frame *frames,
					uint32_t count)
{
	struct ks_rec_stack fixed = { { .type = KS_REC_STACK }, id, count };
	struct ks_rec_stack *rec = wire_begin(wire, &fixed, sizeof(fixed));

	for (size_t i = 0; i < count; i++) {
		struct ks_rec_frame frame = {
			.address = frames[i].address,
			.offset = frames[i].offset,
			.size = frames[i].size,
			.flags = frames[i].exact ? KS_FRAME_EXACT : 0,
		};

		wire_put(wire, &frame, sizeof(frame));
	}
	for (size_t i = 0; i < count; i++) {
		rec->frames[i].function = wire_string(wire, frames[i].function);
		rec->frames[i].module = wire_string(wire, frames[i].module);
	}
	return wire_end(wire);
}

static inline struct ks_rec *wire_call(struct wire *wire, const struct call *call, uint32_t stack)
{
	const struct probe *probe = call->probe;
	struct ks_rec_call rec = {
		{ KS_REC_CALL, call->nesting.outer_id ? KS_CALL_NESTING : 0, 0 },
		call->id, call->entry_ns, call->return_ns, call->raw, probe->id, stack,
		{ .pid = call->task.pid, .tid = call->task.tid, .cpu = call->task.cpu },
	};

	memcpy(rec.task.comm, call->task.comm, KS_COMM_LEN);
	wire_begin(wire, &rec, sizeof(rec));
	if (call->nesting.outer_id)
		wire_put(wire, &call->nesting, sizeof(call->nesting));
	for (size_t i = 0; i < probe->nr_args; i++)
		wire_put(wire, &call->args[i].raw, sizeof(uint64_t));
	for (size_t i = 0; i < probe->nr_args; i++) {
		const struct argument *arg = &call->args[i];
		struct ks_rec_string string = {
			arg->length,
			(arg->fault ? KS_STRING_FAULT : 0) |
				(arg->truncated ? KS_STRING_TRUNCATED : 0),
		};

		if (!ks_type_is_string(probe->args[i]))
			continue;
		wire_put(wire, &string, sizeof(string));
		wire_put(wire, arg->bytes ?: "", arg->length);
		wire_pad(wire, 4);
	}
	return wire_end(wire);
}

#endif
