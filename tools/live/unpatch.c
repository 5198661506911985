// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe is a breakpoint over an instruction or, once it is optimized, a jump. The module knows
 * where its own are, in all channels. The others are in the kernel's list, or show by their bytes.
 * Only the module can tell what they replaced.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/arch.h"
#include "format/print.h"
#include "lib/kcore.h"
#include "stream/channel.h"
#include "unpatch.h"

#define KPROBES_LIST	"/sys/kernel/debug/kprobes/list"
/* The list is slow with thousands of probes, so reading it again takes only this part of the time. */
#define LIST_TIME_PART	20

/* A kprobe can begin this far before the bytes, or end this far after them. */
#define MARGIN		(KPROBE_SIZE_MAX - 1)

struct unpatch_state {
	struct kcore *kcore;
	struct channel channel;		/* its own, so that no other records come between the answers */
	bool has_channel;
	struct map listed;		/* the addresses of kprobes */
	uint64_t list_expires_ns;
};

/* Some code, with its margins. */
struct window {
	uint64_t address;
	size_t size;
	uint8_t *bytes;
	uint8_t *patches;		/* the enum kprobe_shape that begins at each byte, until it is undone */
};

static struct unpatch_state *state_open(void)
{
	struct unpatch_state *state = xcalloc(1, sizeof(*state));

	state->kcore = kcore_open();
	state->has_channel = !channel_open(&state->channel, KS_DEVICE, O_RDWR);
	return state;
}

/* "ffffffff81000010  k  vfs_read+0x10  [OPTIMIZED]". There is none under lockdown, or without debugfs. */
static void read_list(struct unpatch_state *state)
{
	uint64_t start_ns = monotonic_ns(), now_ns;
	size_t capacity = 0;
	char *line = NULL;
	FILE *file;

	if (start_ns < state->list_expires_ns)
		return;
	file = fopen(KPROBES_LIST, "re");
	if (!file) {
		state->list_expires_ns = UINT64_MAX;
		return;
	}

	map_free(&state->listed, NULL);
	while (getline(&line, &capacity, file) > 0)
		if (!strstr(line, "[FTRACE]") && !strstr(line, "[GONE]") && !strstr(line, "[DISABLED]"))
			map_put(&state->listed, strtoull(line, NULL, 16), state);
	free(line);
	fclose(file);
	now_ns = monotonic_ns();
	state->list_expires_ns = now_ns + LIST_TIME_PART * (now_ns - start_ns);
}

/* Marks the kprobes, and turns their jumps into breakpoints, which cannot be taken for code. */
static void find_kprobes(const struct unpatch_state *state, struct window *window)
{
	for (size_t i = 0; i + KPROBE_SIZE_MAX <= window->size; i++) {
		uint64_t address = window->address + i;

		window->patches[i] = ARCH_NATIVE->kprobe_at(state->kcore, address, window->bytes + i,
							    map_get(&state->listed, address));
		if (window->patches[i] == KPROBE_JUMP)
			memset(window->bytes + i, *ARCH_NATIVE->breakpoint, KPROBE_SIZE_MAX);
	}
}

static void put_back(struct window *window, const struct ks_rec_original *original)
{
	uint64_t first = original->address - window->address;
	size_t length = min_u64(original->length, sizeof(original->bytes));

	if (first >= window->size || !length ||
	    (window->patches[first] == KPROBE_JUMP && length < KPROBE_SIZE_MAX))
		return;
	window->patches[first] = KPROBE_NONE;
	/* Past its own breakpoint, the answer has later probes as they stand. */
	for (size_t i = 0; i < length && first + i < window->size && !window->patches[first + i]; i++)
		if (i < ARCH_NATIVE->breakpoint_size || original->bytes[i] != *ARCH_NATIVE->breakpoint)
			window->bytes[first + i] = original->bytes[i];
}

/* It frees @commands. */
static void ask(struct channel *channel, struct window *window, char *commands)
{
	struct refusal refusal;
	struct event event;

	channel_try(channel, commands, &refusal);
	while (channel_answer(channel, &event) > 0)
		if (event.record->type == KS_REC_ORIGINAL &&
		    event.record->size >= sizeof(struct ks_rec_original))
			put_back(window, (const void *)event.record);
	free(commands);
}

/* The module's own cost it nothing to tell, so those come first. */
static void ask_module(struct channel *channel, struct window *window)
{
	struct rendering others;
	FILE *file;

	ask(channel, window, xasprintf("original %" PRIx64 " %zu", window->address, window->size));

	file = rendering_open(&others);
	for (size_t i = 0; i < window->size; i++)
		if (window->patches[i])
			fprintf(file, "original %" PRIx64 "\n", window->address + i);
	rendering_close(file);
	if (*others.bytes)
		ask(channel, window, others.bytes);
	else
		free(others.bytes);
}

void unpatch(struct unpatcher *unpatcher, uint64_t address, uint8_t *bytes, size_t size)
{
	struct window window = { .address = address - MARGIN, .size = size + 2 * MARGIN };
	struct unpatch_state *state;

	if (!unpatcher->state)
		unpatcher->state = state_open();
	state = unpatcher->state;

	window.bytes = xcalloc(window.size, sizeof(*window.bytes));
	window.patches = xcalloc(window.size, sizeof(*window.patches));
	memcpy(window.bytes + MARGIN, bytes, size);
	if (state->kcore) {
		kcore_read(state->kcore, window.address, window.bytes, MARGIN);
		kcore_read(state->kcore, address + size, window.bytes + MARGIN + size, MARGIN);
	}

	read_list(state);
	find_kprobes(state, &window);
	if (state->has_channel &&
	    memmem(window.bytes, window.size, ARCH_NATIVE->breakpoint, ARCH_NATIVE->breakpoint_size))
		ask_module(&state->channel, &window);

	memcpy(bytes, window.bytes + MARGIN, size);
	free(window.patches);
	free(window.bytes);
}

void unpatcher_free(struct unpatcher *unpatcher)
{
	struct unpatch_state *state = unpatcher->state;

	if (!state)
		return;
	if (state->has_channel)
		channel_close(&state->channel);
	kcore_close(state->kcore);
	map_free(&state->listed, NULL);
	free(state);
	unpatcher->state = NULL;
}
