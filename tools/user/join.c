// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "join.h"
#include "lib/util.h"

/* Past so many, a stack has id 0 and a record for each call, as a report must hold all ids. */
#define JOINED_MAX	65536

struct known_user {
	uint32_t id;
	uint16_t flags;
	uint16_t nr_frames;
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

static void write_record(struct ks_rec_stack *rec, const struct stack *kernel,
			 const struct user_stack *user)
{
	size_t total = kernel->nr_frames + (kernel->truncated || kernel->incomplete) + user->nr_frames;
	size_t count = min_u64(total, KS_MAX_FRAMES);
	struct draft draft = { rec, sizeof(*rec) + count * sizeof(*rec->frames) };

	*rec = (struct ks_rec_stack){ .rec = { KS_REC_STACK, user->flags, 0 } };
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

static bool is_same(const struct known_user *known, const struct user_stack *user)
{
	return known->flags == user->flags && known->nr_frames == user->nr_frames &&
	       !memcmp(known->frames, user->frames, user->nr_frames * sizeof(*user->frames));
}

static bool has_room(const struct joiner *joiner)
{
	return joiner->ids.count < JOINED_MAX && memory_level() < MEMORY_SHORT;
}

/* Returns 0 if it is new and there is no room. */
static uint32_t user_id(struct joiner *joiner, const struct user_stack *user)
{
	size_t size = user->nr_frames * sizeof(*user->frames);
	uint64_t hash = user->flags;
	struct known_user *known;

	for (size_t i = 0; i < user->nr_frames; i++)
		hash = map_mix(hash, user->frames[i].address + (uintptr_t)user->frames[i].file);
	for (; (known = map_get(&joiner->users, hash)); hash++)
		if (is_same(known, user))
			return known->id;
	if (!has_room(joiner))
		return 0;

	known = xcalloc(1, sizeof(*known) + size);
	*known = (struct known_user){ joiner->users.count + 1, user->flags, user->nr_frames };
	memcpy(known->frames, user->frames, size);
	map_put(&joiner->users, hash, known);
	return known->id;
}

/* Decodes the record as a recording's reader will, so that it shows the same. */
static struct stack *build_stack(struct joiner *joiner, const struct stack *kernel,
				 const struct user_stack *user)
{
	struct ks_rec_stack *rec = (struct ks_rec_stack *)joiner->record;
	struct event event;

	write_record(rec, kernel, user);
	joiner->decoder.has_hello = true;
	decoder_next(&joiner->decoder, rec, rec->rec.size, &event);
	event.stack->shed = kernel->shed;
	return event.stack;
}

/* Takes the stack that was built last over from the decoder. */
static void keep_stack(struct joiner *joiner, size_t slot, uint64_t pair)
{
	if (!joiner->cache[slot].stack && memory_level() >= MEMORY_TIGHT)
		return;
	stack_free(joiner->cache[slot].stack);
	joiner->cache[slot].pair = pair;
	joiner->cache[slot].stack = joiner->decoder.unlisted;
	joiner->decoder.unlisted = NULL;
}

struct join join_stacks(struct joiner *joiner, const struct stack *kernel,
			const struct user_stack *user)
{
	struct ks_rec_stack *rec = (struct ks_rec_stack *)joiner->record;
	uint32_t second = kernel->id ? user_id(joiner, user) : 0;
	uint64_t pair = (uint64_t)kernel->id << 32 | second;
	size_t slot = map_mix(0, pair) >> (64 - JOINER_CACHE_BITS);
	struct join join = { .id = (uintptr_t)map_get(&joiner->ids, pair) };

	if (join.id && joiner->cache[slot].pair == pair) {
		join.stack = joiner->cache[slot].stack;
		return join;
	}

	join.stack = build_stack(joiner, kernel, user);
	join.built = true;
	if (!join.id) {
		if (second && has_room(joiner)) {
			join.id = KS_STACK_ID_JOINED + joiner->ids.count;
			map_put(&joiner->ids, pair, (void *)(uintptr_t)join.id);
		}
		rec->id = join.id;
		join.record = &rec->rec;
	}
	if (join.id)
		keep_stack(joiner, slot, pair);
	return join;
}

void joiner_free(struct joiner *joiner)
{
	for (size_t i = 0; i < ARRAY_SIZE(joiner->cache); i++)
		stack_free(joiner->cache[i].stack);
	map_free(&joiner->users, free);
	map_free(&joiner->ids, NULL);
	decoder_free(&joiner->decoder);
}
