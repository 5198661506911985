/* SPDX-License-Identifier: GPL-2.0 */
/* The file that tells, after a crash, which trial was running and what the others had found. */
#ifndef KRETSTACK_ANSWER_FAIL_JOURNAL_H
#define KRETSTACK_ANSWER_FAIL_JOURNAL_H

#include <stdio.h>

#include "trial.h"

/* All zeroes is one that keeps nothing. */
struct journal {
	FILE *file;
	const char *path;
	const char *boot;		/* the id of this one */
};

/*
 * Makes the file, or adds its trials to @trials. One that began in another boot and never ended stays
 * TRIAL_BEGUN. It refuses a file whose first line is not that for @subject. Returns 0 or -1.
 */
int journal_open(struct journal *journal, const char *path, const char *subject, const char *boot,
		 struct trials *trials);

/* A trial that only a fault has revealed. */
void journal_queue(struct journal *journal, const struct trial *trial);
/* A symptom that has been folded into one of its findings. */
void journal_symptom(struct journal *journal, const struct trial *trial, uint64_t key);

/* These are on the disk when they return 0. They return -1 after reporting a failure. */
int journal_begin(struct journal *journal, const struct trial *trial);
int journal_findings(struct journal *journal, const struct trial *trial);
/* A trial that is TRIAL_WAITING again was cut short by the user, and by no crash. */
int journal_end(struct journal *journal, const struct trial *trial);

void journal_close(struct journal *journal);

/* "kmalloc < mine_probe+0x4c/0x90 [mine] < ...", of @most frames at most. To be freed. */
char *trial_callers(const struct trial *trial, size_t most);

#endif
