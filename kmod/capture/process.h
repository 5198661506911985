/* SPDX-License-Identifier: GPL-2.0 */
/* The records of processes=1, and the probes that say how a process begins and ends. */
#ifndef _KS_PROCESS_H
#define _KS_PROCESS_H

#include "call.h"

struct linux_binprm;

/* A record that is being written, in the ring. */
struct ks_process_record {
	struct ring_buffer_event *event;
	struct ks_rec_process *head;	/* the rest follows it */
};

/* Inside the guard. */
bool ks_process_begin(struct ks_process_record *record, struct ks_sink *sink,
		      enum ks_process_kind kind, size_t extra);
void ks_process_commit(struct ks_process_record *record, struct ks_sink *sink);
u32 ks_process_id(const struct ks_sink *sink, struct task_struct *task);
void ks_process_describe(struct ks_rec_task *task, const struct ks_sink *sink, enum ks_context context);
unsigned long ks_process_file(unsigned int fd);
void ks_process_report_seccomp(struct ks_sink *sink);

bool ks_process_enter(const struct ks_policy *policy, struct task_struct *task, unsigned long *flags);
void ks_process_exit(unsigned long flags);

/* Probes of tracepoints. Their data is the policy. */
void ks_process_on_fork(void *data, struct task_struct *parent, struct task_struct *child);
void ks_process_on_exec(void *data, struct task_struct *task, pid_t old_pid,
			struct linux_binprm *bprm);
void ks_process_on_exit(KS_EXIT_PARAMETERS(data, task));

#endif /* _KS_PROCESS_H */
