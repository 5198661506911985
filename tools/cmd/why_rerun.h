/* SPDX-License-Identifier: GPL-2.0 */
/* why --rerun: the session of the second run. */
#ifndef KRETSTACK_CMD_WHY_RERUN_H
#define KRETSTACK_CMD_WHY_RERUN_H

#include "analysis_pass.h"
#include "answer/failures/failures.h"

/* Returns 0, or what run() is to return after reporting that --rerun or --source cannot work. */
int rerun_check_options(const struct options *options);

/*
 * Traces again for @failure, which has been explained. It removes the probes of the @first
 * session, whose source has been read through @pass. Returns 0 with a @result, or -1.
 */
int rerun(struct analysis_pass *pass, struct session *first, const struct failure *failure,
	  struct second_run *result);

#endif
