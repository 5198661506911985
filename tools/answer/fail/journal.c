// SPDX-License-Identifier: GPL-2.0
/*
 * After its first line each has a word, a trial's id, and more fields, with tabs between:
 *
 *	queue, try	the boot, the steps, whether the call is direct, its callers
 *	found		the kind, the identity, the text
 *	symptom		its key
 *	same		an earlier trial's id
 *	doubt		the text
 *	end		the enum trial_state, the command's status, the number of faults
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "answer/blockers/proc.h"
#include "format/print.h"
#include "journal.h"
#include "lib/escape.h"

#define HEAD		"kretstack fail journal 1: "
#define FIELDS_MOST	6
#define CALLER		" < "

char *trial_callers(const struct trial *trial, size_t most)
{
	struct rendering text;
	FILE *file = rendering_open(&text);

	for (size_t i = 0; i < trial->stack->nr_frames && i < most; i++) {
		const struct frame *frame = &trial->stack->frames[i];

		fputs(i ? CALLER : "", file);
		escape_controls(file, frame->function ?: "?");
		fprintf(file, "+0x%x/0x%x", frame->offset, frame->size);
		if (frame->module) {
			fputs(" [", file);
			escape_controls(file, frame->module);
			putc(']', file);
		}
	}
	rendering_close(file);
	return text.bytes;
}

static struct stack *parse_callers(char *callers)
{
	struct rendering text;
	FILE *file = rendering_open(&text);
	struct stack *stack;

	for (char *end; callers; callers = end ? end + strlen(CALLER) : NULL) {
		end = strstr(callers, CALLER);
		fprintf(file, "[<0>] %.*s\n", (int)(end ? (size_t)(end - callers) : strlen(callers)), callers);
	}
	rendering_close(file);
	stack = proc_stack(text.bytes);
	stack->frames[0].exact = true;
	free(text.bytes);
	return stack;
}

static bool take_finding(struct trials *trials, struct trial *trial, char **fields)
{
	struct finding finding = { .identity = strtoull(fields[1], NULL, 16) };

	while (finding.kind < NR_FINDING_KINDS && strcmp(fields[0], finding_names[finding.kind]) != 0)
		finding.kind++;
	if (finding.kind == NR_FINDING_KINDS)
		return false;
	finding.text = xstrdup(fields[2]);
	map_put(&trials->by_finding, finding_key(&finding), trial);
	findings_add(&trial->findings, finding);
	return true;
}

static bool take_result(struct trials *trials, struct trial *trial, const char *word, char **fields, size_t count)
{
	if (!strcmp(word, "found") && count == 3)
		return take_finding(trials, trial, fields);
	if (!strcmp(word, "symptom") && count == 1) {
		map_put(&trials->by_finding, strtoull(fields[0], NULL, 16), trial);
	} else if (!strcmp(word, "same") && count == 1) {
		strings_add_once(&trial->same_as, fields[0]);
	} else if (!strcmp(word, "doubt") && count == 1) {
		free(trial->doubt);
		trial->doubt = xstrdup(fields[0]);
	} else if (!strcmp(word, "end") && count == 3 && strtoul(fields[0], NULL, 10) <= TRIAL_DONE) {
		trial->state = strtoul(fields[0], NULL, 10);
		trial->status = (int)strtol(fields[1], NULL, 10);
		trial->faults = strtoull(fields[2], NULL, 10);
	} else {
		return false;
	}
	return true;
}

static bool take_line(const struct journal *journal, struct trials *trials, char *line)
{
	char *fields[FIELDS_MOST];
	struct trial *trial;
	size_t count = 0;

	while (line && count < FIELDS_MOST)
		fields[count++] = strsep(&line, "\t");
	if (count < 2)
		return !*fields[0];
	if (count < FIELDS_MOST) {
		trial = trials_find(trials, fields[1]);
		return trial && take_result(trials, trial, fields[0], fields + 2, count - 2);
	}
	if (strcmp(fields[0], "try") != 0 && strcmp(fields[0], "queue") != 0)
		return false;
	trial = trials_add(trials, (struct trial){
		.id = xstrdup(fields[1]), .steps = xstrdup(fields[3]), .is_direct = *fields[4] == '1',
		.stack = parse_callers(fields[5]), .status = -1,
	});
	/* In this boot it was the tool that died, and not the kernel. */
	if (!strcmp(fields[0], "try"))
		trial->state = strcmp(fields[2], journal->boot) != 0 ? TRIAL_BEGUN : TRIAL_WAITING;
	return true;
}

/* A crash can leave the last line in part, or as zeroes. That is cut off. */
static int read_lines(const struct journal *journal, const char *head, struct trials *trials)
{
	size_t capacity = 0, number = 0;
	char *line = NULL;
	off_t whole = 0;
	ssize_t size;
	int ret = 0;

	while (!ret && (size = getline(&line, &capacity, journal->file)) > 0 && (line[size - 1] == '\n' || !number)) {
		whole += size;
		line[strcspn(line, "\r\n")] = '\0';
		if (!number++ && strcmp(line, head) != 0)
			ret = fail("%s is not the journal of this module, command and kernel: name a new file",
				   journal->path);
		else if (number > 1 && !take_line(journal, trials, line))
			ret = fail("%s is damaged at line %zu", journal->path, number);
	}
	free(line);
	if (!ret && (ftruncate(fileno(journal->file), whole) || fseek(journal->file, 0, SEEK_END)))
		return fail("cannot write to %s: %m", journal->path);
	if (!ret && !number)
		fprintf(journal->file, "%s\n", head);
	return ret;
}

static int sync_file(struct journal *journal)
{
	if (journal->file && (fflush(journal->file) || fsync(fileno(journal->file))))
		return fail("cannot write to %s: %m", journal->path);
	return 0;
}

/* A new file is lost in a crash unless its directory has been written too. */
static void sync_directory(const char *path)
{
	char *copy = xstrdup(path);
	int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd >= 0) {
		fsync(fd);
		close(fd);
	}
	free(copy);
}

int journal_open(struct journal *journal, const char *path, const char *subject, const char *boot,
		 struct trials *trials)
{
	int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644), ret;
	struct rendering head;
	struct stat status;
	FILE *text;

	*journal = (struct journal){ fd < 0 ? NULL : fdopen(fd, "a+"), path, boot };
	if (!journal->file || fstat(fd, &status))
		return fail("cannot open %s: %m", path);
	if (!S_ISREG(status.st_mode))
		return fail("%s is not a regular file", path);
	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return fail("another run is using %s", path);

	text = rendering_open(&head);
	fputs(HEAD, text);
	escape_controls(text, subject);
	rendering_close(text);
	ret = read_lines(journal, head.bytes, trials) ?: sync_file(journal);
	sync_directory(path);
	free(head.bytes);
	return ret;
}

static void put_trial(struct journal *journal, const char *word, const struct trial *trial)
{
	char *callers = journal->file ? trial_callers(trial, SIZE_MAX) : NULL;

	if (callers)
		fprintf(journal->file, "%s\t%s\t%s\t%s\t%d\t%s\n", word, trial->id, journal->boot, trial->steps,
			trial->is_direct, callers);
	free(callers);
}

static void put_text(FILE *file, const char *text)
{
	escape_controls(file, text);
	putc('\n', file);
}

void journal_queue(struct journal *journal, const struct trial *trial)
{
	put_trial(journal, "queue", trial);
}

void journal_symptom(struct journal *journal, const struct trial *trial, uint64_t key)
{
	if (journal->file)
		fprintf(journal->file, "symptom\t%s\t%" PRIx64 "\n", trial->id, key);
}

int journal_begin(struct journal *journal, const struct trial *trial)
{
	put_trial(journal, "try", trial);
	return sync_file(journal);
}

int journal_findings(struct journal *journal, const struct trial *trial)
{
	if (!journal->file)
		return 0;
	for (size_t i = 0; i < trial->findings.count; i++) {
		const struct finding *finding = &trial->findings.items[i];

		fprintf(journal->file, "found\t%s\t%s\t%" PRIx64 "\t", trial->id, finding_names[finding->kind],
			finding->identity);
		put_text(journal->file, finding->text);
	}
	for (size_t i = 0; i < trial->same_as.count; i++)
		fprintf(journal->file, "same\t%s\t%s\n", trial->id, trial->same_as.items[i]);
	if (trial->doubt) {
		fprintf(journal->file, "doubt\t%s\t", trial->id);
		put_text(journal->file, trial->doubt);
	}
	return sync_file(journal);
}

int journal_end(struct journal *journal, const struct trial *trial)
{
	if (journal->file)
		fprintf(journal->file, "end\t%s\t%d\t%d\t%" PRIu64 "\n", trial->id, trial->state, trial->status,
			trial->faults);
	return sync_file(journal);
}

void journal_close(struct journal *journal)
{
	if (journal->file)
		fclose(journal->file);
}
