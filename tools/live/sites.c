// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/code.h"
#include "analysis/decision.h"
#include "format/print.h"
#include "sites.h"
#include "unpatch.h"

#define NR_OPERANDS ARRAY_SIZE(((struct site *)NULL)->operands)
/* kprobes decodes the whole function for each, so this many can look like a hang. */
#define MANY_SITES 500

/* One instruction, however many calls have asked for it. */
struct site_place {
	struct site_place *next;
	char *module;			/* NULL in the kernel proper */
	enum text_part part;
	uint64_t part_size;
	uint64_t offset;		/* in that part; in the kernel proper, the address */
	struct operand operands[NR_OPERANDS];
	bool tried;
	int error;
};

struct site_request {
	const struct node *call;
	const struct site_place *place;
};

static bool is_same_place(const struct site_place *a, const struct site_place *b)
{
	return a->offset == b->offset && a->part == b->part &&
	       !strcmp(a->module ?: "", b->module ?: "");
}

static struct site_place *place_at(struct sites *sites, const struct loads *loads, uint64_t address)
{
	struct site_place like = { .offset = address }, *place;
	enum text_part part;
	const struct load *load = loads_find(loads, address, &part);

	if (load)
		like = (struct site_place){
			.module = load->name,
			.part = part,
			.part_size = load->size[part],
			.offset = address - load->start[part],
		};
	place = map_get(&sites->by_address, address);
	if (place && is_same_place(place, &like))
		return place;

	place = xmemdup(&like, sizeof(like));
	if (load)
		place->module = xstrdup(load->name);
	place->next = sites->places;
	sites->places = place;
	map_put(&sites->by_address, address, place);
	return place;
}

/* The module reads general registers and memory, in the sizes of integers. */
static bool can_be_read(const struct operand *operand)
{
	if (!operand->size || operand->size > WORD || (operand->size & (operand->size - 1)))
		return false;
	return operand->kind == OPERAND_MEMORY ||
	       (operand->kind == OPERAND_REGISTER && operand->reg != NO_REG);
}

void sites_add(struct sites *sites, const struct loads *loads, const struct site *site)
{
	struct site_place *place = place_at(sites, loads, site->address);

	for (size_t i = 0; i < NR_OPERANDS; i++)
		if (can_be_read(&site->operands[i]))
			place->operands[i] = site->operands[i];
	sites->requests = xgrow(sites->requests, sites->count, sizeof(*sites->requests));
	sites->requests[sites->count++] = (struct site_request){ site->call, place };
}

struct sites_state sites_state(const struct sites *sites, const struct node *call)
{
	struct sites_state state = {};

	for (size_t i = 0; i < sites->count; i++) {
		const struct site_place *place = sites->requests[i].place;

		if (call && sites->requests[i].call != call)
			continue;
		state.asked++;
		if (!place->tried)
			state.waiting++;
		else if (place->error)
			state.error = place->error;
		else
			state.armed++;
	}
	return state;
}

void sites_free(struct sites *sites)
{
	for (struct site_place *place = sites->places, *next; place; place = next) {
		next = place->next;
		free(place->module);
		free(place);
	}
	free(sites->requests);
	map_free(&sites->by_address, NULL);
	*sites = (struct sites){};
}

static void print_memory(FILE *file, const struct operand *operand)
{
	fputs(operand->per_cpu ? "cpu[" : "[", file);
	if (operand->reg != NO_REG)
		fprintf(file, "r%u+", operand->reg);
	if (operand->index != NO_REG)
		fprintf(file, "r%u*%u+", operand->index, operand->scale);
	fprintf(file, "%#" PRIx64 "]/%u", (uint64_t)operand->number, operand->size);
}

static void arm_place(struct site_place *place, struct channel *channel, uint64_t address,
		      const struct operand *operands)
{
	struct rendering command;
	FILE *file = rendering_open(&command);
	struct refusal refusal = {};

	fprintf(file, "branch %s:%" PRIx64, place->module ?: "vmlinux", address);
	for (const struct operand *operand = operands; operand < operands + NR_OPERANDS; operand++) {
		fputc(' ', file);
		if (operand->kind == OPERAND_MEMORY)
			print_memory(file, operand);
		else if (operand->kind == OPERAND_REGISTER)
			fprintf(file, "r%u>>%u/%u", operand->reg, operand->shift, operand->size);
		else
			fputc('-', file);
	}
	rendering_close(file);

	channel_try(channel, command.bytes, &refusal);
	place->tried = true;
	/* Two loads in the first run gave it two addresses, which are now one. */
	place->error = refusal.error == EEXIST ? 0 : refusal.error;
	free(command.bytes);
}

static bool differ_only_in_number(const struct operand *a, const struct operand *b)
{
	return a->kind == b->kind && a->reg == b->reg && a->size == b->size && a->index == b->index &&
	       a->scale == b->scale && a->per_cpu == b->per_cpu;
}

/*
 * In "cmp %eax, limit(%rip)" the address is that of the module's data, which the kernel has
 * placed apart from the code. So the operand is taken from the instruction as it is now.
 */
static struct operand operand_now(struct code *code, uint64_t address, const struct operand *before)
{
	const struct instruction *now;

	if (before->kind != OPERAND_MEMORY)
		return *before;
	now = code_at(code, address);
	if (now && differ_only_in_number(&now->left, before))
		return now->left;
	if (now && differ_only_in_number(&now->right, before))
		return now->right;
	if (now && differ_only_in_number(&now->to, before))
		return now->to;
	return (struct operand){ .kind = OPERAND_NONE };
}

static void move_and_arm(struct site_place *place, struct channel *channel, struct code *code,
			 const struct load *load)
{
	uint64_t address = load->start[place->part] + place->offset;
	struct operand operands[NR_OPERANDS];

	/* It is another build. */
	if (load->size[place->part] != place->part_size) {
		place->tried = true;
		place->error = ESTALE;
		return;
	}
	if (code_is_empty(code))
		code_open_kernel(code);
	for (size_t i = 0; i < NR_OPERANDS; i++)
		operands[i] = operand_now(code, address, &place->operands[i]);
	arm_place(place, channel, address, operands);
}

static void restore(void *unpatcher, uint64_t address, uint8_t *bytes, size_t size)
{
	unpatch(unpatcher, address, bytes, size);
}

void sites_arm_module(struct sites *sites, struct channel *channel, const struct load *load)
{
	struct unpatcher unpatcher = {};
	struct code code = { .restore = restore, .owner = &unpatcher };

	for (struct site_place *place = sites->places; place; place = place->next)
		if (place->module && !strcmp(place->module, load->name) && load->size[place->part])
			move_and_arm(place, channel, &code, load);
	code_free(&code);
	unpatcher_free(&unpatcher);
}

void sites_arm(struct sites *sites, struct channel *channel, const struct loads *loads)
{
	if (sites->count >= MANY_SITES)
		progress("arming %zu kprobes", sites->count);
	for (struct site_place *place = sites->places; place; place = place->next)
		if (!place->module)
			arm_place(place, channel, place->offset, place->operands);
	for (size_t i = 0; i < loads->count; i++)
		sites_arm_module(sites, channel, &loads->items[i]);
	if (sites->count >= MANY_SITES)
		progress_end();
}
