// SPDX-License-Identifier: GPL-2.0
/* Totals for people: each stack with its share, its outcomes and its latency histogram. */
#include <inttypes.h>

#include "text.h"

#define BAR_WIDTH	40
#define INDENT		"        "

/* A bucket's lower bound, as in "16.3 us": three digits, rounded down so that it is one. */
static const char *bound_of(size_t bucket, char buffer[DURATION_SIZE])
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	static const double divisors[] = { 1, 10, 100 };
	uint64_t digits = bucket ? 1ULL << (bucket - 1) : 0;
	unsigned int dropped = 0, decimals;

	for (; digits >= 1000; dropped++)
		digits /= 10;
	decimals = (3 - dropped % 3) % 3;
	snprintf(buffer, DURATION_SIZE, "%.*f %-2s", (int)decimals,
		 (double)digits / divisors[decimals], units[(dropped + 2) / 3]);
	return buffer;
}

/* Any calls at all get a mark. */
static void print_bar(struct output *out, enum style style, char mark, uint64_t count,
		      uint64_t most)
{
	int width = (int)((double)count / (double)most * BAR_WIDTH) ?: 1;

	if (!count)
		return;
	text_style(out, style);
	for (int i = 0; i < width && i < BAR_WIDTH; i++)
		putc(mark, out->file);
	text_style(out, STYLE_PLAIN);
}

static void print_histogram(struct output *out, const struct path *path, int digits)
{
	uint64_t all[KS_HIST_BUCKETS] = {}, failed[KS_HIST_BUCKETS] = {}, most = 0;
	size_t first = KS_HIST_BUCKETS, last = 0;
	char bound[DURATION_SIZE];

	for (size_t i = 0; i < KS_HIST_BUCKETS; i++) {
		for (size_t at = 0; at < path->nr_tallies; at++) {
			const struct count *sum = &path->tallies[at].sum;

			all[i] += sum->hist[i];
			failed[i] += sum->outcome == KS_OUTCOME_OK ? 0 : sum->hist[i];
		}
		if (!all[i])
			continue;
		first = first < i ? first : i;
		last = i;
		most = all[i] > most ? all[i] : most;
	}
	for (size_t i = first; i <= last; i++) {
		fprintf(out->file, INDENT ">= %7s    %*" PRIu64 " |", bound_of(i, bound), digits,
			all[i]);
		print_bar(out, STYLE_BAD, 'x', failed[i], most);
		print_bar(out, STYLE_GOOD, '#', all[i] - failed[i], most);
		putc('\n', out->file);
	}
}

static void print_outcome(struct output *out, const struct count *sum, const struct path *path,
			  int digits)
{
	char name[OUTCOME_NAME_SIZE], mean[DURATION_SIZE], max[DURATION_SIZE], total[DURATION_SIZE];

	fputs(INDENT, out->file);
	text_style(out, sum->outcome == KS_OUTCOME_OK ? STYLE_GOOD : STYLE_BAD);
	fprintf(out->file, "%-13s", outcome_name(sum->outcome, name));
	text_style(out, STYLE_PLAIN);
	fprintf(out->file, " %*" PRIu64 " %5.1f%%  mean %10s  max %10s  total %10s\n", digits,
		sum->count, percent(sum->count, path->count),
		text_duration(sum->total_ns / (sum->count ?: 1), mean),
		text_duration(sum->max_ns, max), text_duration(sum->total_ns, total));
}

static void print_path(struct output *out, const struct path *path, const struct totals *totals)
{
	int digits = snprintf(NULL, 0, "%" PRIu64, totals->count);
	char time[DURATION_SIZE];

	text_style(out, STYLE_BOLD);
	fprintf(out->file, "%5.1f%%  ", percent(path->weight, totals->weight));
	text_function(out, &path->probe);
	for (size_t i = 0; i < split_size(path->split); i++)
		fprintf(out->file, " %s=%s", path->split->labels[i].name, path->split->labels[i].text);
	fprintf(out->file, ": %" PRIu64 " call%s", path->count, plural(path->count));
	if (out->settings.weight == WEIGHT_TIME)
		fprintf(out->file, " in %s", text_duration(path->weight, time));
	putc('\n', out->file);
	for (size_t i = 0; i < path->nr_tallies; i++)
		print_outcome(out, &path->tallies[i].sum, path, digits);
	print_histogram(out, path, digits);
	text_stack(out, path->stack);
}

void text_totals(struct output *out, const struct totals *totals)
{
	for (size_t i = 0; i < totals->nr_paths; i++) {
		if (i)
			putc('\n', out->file);
		print_path(out, totals_path(totals, i), totals);
	}
}
