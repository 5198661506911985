// SPDX-License-Identifier: GPL-2.0

#include <linux/ktime.h>
#include <uapi/kretstack_version.h>

#include "records.h"
#include "symbols/names.h"

static size_t add_string(struct ks_buf *out, const char *string)
{
	size_t start = out->len;

	ks_buf_append(out, string, strlen(string) + 1);
	return start;
}

/* Pads the record that began at @start, and gives it its type and size. */
static int finish(struct ks_buf *out, size_t start, enum ks_record_type type)
{
	struct ks_rec *rec;

	ks_buf_extend(out, -(out->len - start) % KS_RECORD_ALIGN);
	if (ks_buf_settle(out, start))
		return -ENOMEM;

	rec = (struct ks_rec *)(out->data + start);
	rec->type = type;
	rec->size = out->len - start;
	return 0;
}

/* Adds the @size bytes that start with @rec, then @tail. */
int ks_record_add(struct ks_buf *out, enum ks_record_type type, const struct ks_rec *rec,
		  size_t size, const void *tail, size_t tail_size)
{
	size_t start = out->len;

	ks_buf_append(out, rec, size);
	if (tail_size)
		ks_buf_append(out, tail, tail_size);
	return finish(out, start, type);
}

int ks_record_hello(struct ks_buf *out)
{
	struct ks_rec_hello hello = {
		.version = KS_STREAM_VERSION,
		.features = KS_FEATURE_SETS | KS_FEATURE_WATCH |
			    KS_FEATURE_TREES | KS_FEATURE_FIELDS |
			    KS_FEATURE_USER_STACKS | KS_FEATURE_PROCESSES | KS_FEATURE_LINKS | KS_FEATURE_FAULTS |
			    KS_FEATURE_BRANCHES | KS_FEATURE_FAST_UNWIND,
		.module_version = KS_VERSION,
	};

	memcpy(hello.magic, KS_MAGIC, sizeof(hello.magic));
	return ks_record_add(out, KS_REC_HELLO, &hello.rec, sizeof(hello), NULL, 0);
}

static void add_field(struct ks_buf *out, const struct ks_field *field, enum ks_type ret)
{
	u8 type = ks_fetch_type(&field->fetch, ret);

	ks_buf_append(out, &type, sizeof(type));
	ks_buf_append(out, field->name, field->name_len);
	add_string(out, "");
}

/* What ks_record_probe() adds. */
size_t ks_record_probe_size(const struct ks_site *site)
{
	const struct ks_plan *fetch = site->plans.fetch;
	size_t size = sizeof(struct ks_rec_probe) + strlen(site->function) + strlen(site->module) +
		      strlen(site->spec) + 3;

	for (unsigned int i = 0; fetch && i < fetch->nr; i++)
		size += sizeof(u8) + fetch->fields[i].name_len + 1;
	return ALIGN(size, KS_RECORD_ALIGN);
}

int ks_record_probe(struct ks_buf *out, const struct ks_site *site, u32 id)
{
	struct ks_rec_probe probe = {
		.rec.flags = site->flags,
		.address = site->addr,
		.id = id,
		.ret = site->ret,
		.nr_args = site->args.nr,
		.nr_fields = site->plans.fetch ? site->plans.fetch->nr : 0,
	};
	size_t start = out->len;

	memcpy(probe.args, site->args.types, sizeof(probe.args));
	ks_buf_append(out, &probe, sizeof(probe));
	add_string(out, site->function);
	add_string(out, site->module);
	add_string(out, site->spec);
	for (unsigned int i = 0; i < probe.nr_fields; i++)
		add_field(out, &site->plans.fetch->fields[i], site->ret);
	return finish(out, start, KS_REC_PROBE);
}

int ks_record_skipped(struct ks_buf *out, const struct ks_site *site, int error, const char *why)
{
	struct ks_rec_skipped skipped = { .address = site->addr, .error = -error };
	size_t start = out->len;

	ks_buf_append(out, &skipped, sizeof(skipped));
	add_string(out, site->function);
	add_string(out, site->module);
	add_string(out, site->spec);
	add_string(out, why);
	return finish(out, start, KS_REC_SKIPPED);
}

int ks_record_module(struct ks_buf *out, const char *name)
{
	struct ks_rec_module module = {};

	return ks_record_add(out, KS_REC_MODULE, &module.rec, sizeof(module), name, strlen(name) + 1);
}

int ks_record_text(struct ks_buf *out, const char *name, struct ks_range core, struct ks_range init)
{
	struct ks_rec_text text = {
		.core = core.start,
		.core_size = core.size,
		.init = init.start,
		.init_size = init.size,
	};

	return ks_record_add(out, KS_REC_TEXT, &text.rec, sizeof(text), name, strlen(name) + 1);
}

int ks_record_stack(struct ks_buf *out, const struct ks_stack *stack, u32 id,
		    struct ks_name_cache *names)
{
	struct ks_rec_stack head = { .rec.flags = stack->flags, .id = id, .nr_frames = stack->nr };
	size_t start = out->len;

	ks_buf_append(out, &head, sizeof(head));
	ks_buf_extend(out, stack->nr * sizeof(struct ks_rec_frame));

	for (unsigned int i = 0; i < stack->nr; i++) {
		const struct ks_name *name = ks_name_cache_frame(names, stack, i);
		struct ks_rec_frame frame = {
			.address = stack->frames[i],
			.flags = ks_stack_is_exact(stack, i) ? KS_FRAME_EXACT : 0,
		};

		if (name) {
			frame.offset = name->offset;
			frame.size = name->size;
			frame.function = add_string(out, name->function) - start;
			if (name->module)
				frame.module = add_string(out, name->module) - start;
		}
		if (!out->failed)
			((struct ks_rec_stack *)(out->data + start))->frames[i] = frame;
	}
	return finish(out, start, KS_REC_STACK);
}

int ks_record_refusal(struct ks_buf *out, int error, const char *command, const char *reason)
{
	struct ks_rec_refusal refusal = { .error = -error };
	size_t start = out->len;

	ks_buf_append(out, &refusal, sizeof(refusal));
	add_string(out, command);
	add_string(out, reason);
	return finish(out, start, KS_REC_REFUSAL);
}

int ks_record_stats(struct ks_buf *out, const struct ks_rec_stats *stats, const char *spec,
		    const char *reason)
{
	size_t start = out->len;

	ks_buf_append(out, stats, sizeof(*stats));
	add_string(out, spec);
	add_string(out, reason);
	return finish(out, start, KS_REC_STATS);
}

int ks_record_end(struct ks_buf *out, enum ks_dump dump)
{
	struct ks_rec_end end = { .dump = dump, .time_ns = ktime_get_ns() };

	return ks_record_add(out, KS_REC_END, &end.rec, sizeof(end), NULL, 0);
}
