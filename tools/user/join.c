// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "join.h"
#include "lib/util.h"

/* Past so many, a stack has id 0 and is made anew for each call, so that memory is bounded. */
#define JOINED_MAX	65536
#define HASH_FACTOR	0x9e3779b97f4a7c15ULL

struct joined {
	struct stack *stack;
	uint32_t kernel_id;
	uint16_t flags;
	size_t nr_frames;
	struct user_frame frames[];
};

/* A stack record while it is being written. */
struct draft {
	struct ks_rec_stack *rec;
	size_t size;
};

/* Returns its offset, or 0 if it is NULL or if the record is full. */
static uint32_t add_string(struct draft *draft, const char *string)
{
	size_t start = draft->size, size = string ? strlen(string) + 1 : 0;

	if (!size || size > KS_RECORD_MAX - start)
		return 0;
	memcpy((char *)draft->rec + start, string, size);
	draft->size += size;
	return start;
}

/* Most frames are in the same file as the one before, whose string is at @last. */
static uint32_t share_string(struct draft *draft, const char *string, uint32_t last)
{
	if (last && string && !strcmp((char *)draft->rec + last, string))
		return last;
	return add_string(draft, string);
}

/* Returns false if the record is full. */
static bool add_frame(struct draft *draft, const struct frame *frame)
{
	struct ks_rec_frame *to = &draft->rec->frames[draft->rec->nr_frames];
	struct ks_rec_frame last = draft->rec->nr_frames ? to[-1] : (struct ks_rec_frame){};

	*to = (struct ks_rec_frame){
		.address = frame->address,
		.offset = frame->offset,
		.size = frame->size,
		.flags = (frame->exact ? KS_FRAME_EXACT : 0) | (frame->user ? KS_FRAME_USER : 0),
	};
	to->function = add_string(draft, frame->function);
	to->module = share_string(draft, frame->module, last.module);
	to->build_id = share_string(draft, frame->build_id, last.build_id);
	if (!to->function != !frame->function || !to->module != !frame->module)
		return false;
	draft->rec->nr_frames++;
	return true;
}

/* A stack's flags tell of its outer end, so a gap in its middle is a frame of its own. */
static struct frame frame_of(const struct stack *kernel, const struct user_stack *user, size_t index)
{
	bool gap = kernel->truncated || kernel->incomplete;

	if (index < kernel->nr_frames)
		return kernel->frames[index];
	if (index == kernel->nr_frames && gap)
		return (struct frame){ .function = kernel->truncated ? "<truncated>" : "<incomplete>" };
	return user_frame_describe(&user->frames[index - kernel->nr_frames - gap]);
}

static void write_record(struct ks_rec_stack *rec, uint32_t id, const struct stack *kernel,
			 const struct user_stack *user)
{
	size_t total = kernel->nr_frames + (kernel->truncated || kernel->incomplete) + user->nr_frames;
	size_t count = min_u64(total, KS_MAX_FRAMES);
	struct draft draft = { rec, sizeof(*rec) + count * sizeof(*rec->frames) };

	*rec = (struct ks_rec_stack){ .rec = { KS_REC_STACK, user->flags, 0 }, .id = id };
	while (rec->nr_frames < count) {
		struct frame frame = frame_of(kernel, user, rec->nr_frames);

		if (!add_frame(&draft, &frame))
			break;
	}
	if (rec->nr_frames < total)
		rec->rec.flags = KS_STACK_TRUNCATED;
	rec->rec.size = (draft.size + KS_RECORD_ALIGN - 1) & -KS_RECORD_ALIGN;
	memset((char *)rec + draft.size, 0, rec->rec.size - draft.size);
}

static uint64_t hash_stacks(const struct stack *kernel, const struct user_stack *user)
{
	uint64_t hash = (uint64_t)kernel->id << 16 | user->flags;

	for (size_t i = 0; i < user->nr_frames; i++) {
		hash = (hash + user->frames[i].address + (uintptr_t)user->frames[i].file) * HASH_FACTOR;
		hash ^= hash >> 32;
	}
	return hash;
}

static bool is_same(const struct joined *joined, const struct stack *kernel,
		    const struct user_stack *user)
{
	return joined->kernel_id == kernel->id && joined->flags == user->flags &&
	       joined->nr_frames == user->nr_frames &&
	       !memcmp(joined->frames, user->frames, user->nr_frames * sizeof(*user->frames));
}

static struct joined *joined_new(struct stack *stack, const struct stack *kernel,
				 const struct user_stack *user)
{
	size_t size = user->nr_frames * sizeof(*user->frames);
	struct joined *joined = xcalloc(1, sizeof(*joined) + size);

	*joined = (struct joined){ stack, kernel->id, user->flags, user->nr_frames };
	memcpy(joined->frames, user->frames, size);
	return joined;
}

bool join_stacks(struct joiner *joiner, const struct stack *kernel, const struct user_stack *user,
		 struct event *event)
{
	struct ks_rec_stack *rec = (struct ks_rec_stack *)joiner->record;
	uint64_t hash = hash_stacks(kernel, user);
	struct joined *joined;
	uint32_t id = 0;

	while ((joined = map_get(&joiner->by_hash, hash)) && !is_same(joined, kernel, user))
		hash++;
	if (joined) {
		event->stack = joined->stack;
		return false;
	}

	if (kernel->id && joiner->by_hash.count < JOINED_MAX)
		id = KS_STACK_ID_JOINED + joiner->by_hash.count;
	write_record(rec, id, kernel, user);
	/* As a recording's reader will, so that it shows the same. */
	joiner->decoder.has_hello = true;
	decoder_next(&joiner->decoder, rec, rec->rec.size, event);
	if (id)
		map_put(&joiner->by_hash, hash, joined_new(event->stack, kernel, user));
	return true;
}

void joiner_free(struct joiner *joiner)
{
	map_free(&joiner->by_hash, free);
	decoder_free(&joiner->decoder);
}
