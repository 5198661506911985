/* SPDX-License-Identifier: GPL-2.0 */
/* What the records of the stream mean, whether they come from a kernel or from a file. */
#ifndef KRETSTACK_STREAM_MODEL_H
#define KRETSTACK_STREAM_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <uapi/kretstack.h>
#include <uapi/kretstack_value.h>

/* The kernel's own errnos: a probe is to be tried again, and a result comes later. */
#define EPROBE_DEFER	517
#define EIOCBQUEUED	529

struct host {
	char name[65];
	char release[65];
	char machine[65];
	char boot_id[37];
	int64_t realtime_offset_ns;	/* added to a call's time, gives time since 1970 */
};

struct enumerator {
	const char *name;
	uint64_t value;			/* as ks_value_of() extends it */
};

/* An argument or a return value, as the source declares it. */
struct parameter {
	const char *name;		/* NULL for a return value, or if unknown */
	const char *declared;		/* such as "const char *"; NULL if unknown */
	enum ks_type type;
	bool aggregate;			/* a struct by value: @type holds its bytes, and no number */
	uint16_t nr_enumerators;
	struct enumerator *enumerators;
};

/* Its arrays of members and enumerators are its own, from malloc(). Its strings outlive it. */
struct prototype {
	struct parameter ret;
	struct parameter args[KS_MAX_ARGS];
	unsigned int nr_args;
	struct parameter *members;	/* the fields that are enums, by their names */
	size_t nr_members;
	bool more_args;			/* it has some that cannot be saved */
	bool syscall;			/* the arguments are the system call's */
	/* Why its result is read as void, and why it has more arguments: constants, or NULL. */
	const char *ret_unknown;
	const char *args_unknown;
};

/* On x86-64 the place for a large result comes as a first argument, of type void here. */
static inline unsigned int prototype_hidden_args(const struct prototype *prototype)
{
	return prototype->nr_args && prototype->args[0].type == KS_TYPE_VOID;
}

/* Whether a value that was saved as @type is the bytes of a struct. @parameter may be NULL. */
static inline bool is_aggregate(const struct parameter *parameter, enum ks_type type)
{
	return parameter && parameter->aggregate && parameter->type == type;
}

void parameter_copy(struct parameter *to, const struct parameter *from);
void parameter_free(struct parameter *parameter);
void prototype_free(struct prototype *prototype);

/* A part of a record. */
struct bytes {
	const char *start;
	size_t size;
};

/* A value that a probe saves besides its arguments. datum.h reads them. */
struct field {
	const char *name;
	unsigned int type;		/* as in a probe record */
	int argument;			/* the one whose meaning it is a part of, or -1 */
	const struct meaning *meaning;	/* NULL unless that is known here */
};

/* A probed function. It lives as long as its source. */
struct probe {
	uint32_t id;
	int tag;			/* of the session's group that asked for it */
	uint64_t address;
	char *function;
	char *module;			/* NULL in the kernel proper */
	char *spec;
	bool ambiguous;			/* other functions have this name */
	bool syscall;
	enum ks_type ret;
	enum ks_type args[KS_MAX_ARGS];
	unsigned int nr_args;
	unsigned int nr_fields;
	struct field *fields;
	struct bytes field_names;	/* as in its record */
	const struct prototype *prototype;	/* set by the source; NULL without BTF */
};

static inline bool probe_has_args(const struct probe *probe)
{
	return probe->nr_args || probe->nr_fields;
}

/* What is known of a probe's argument, or NULL. */
const struct parameter *probe_parameter(const struct probe *probe, unsigned int index);
/* The name that @parameter, which may be NULL, has for a value saved as @type; or NULL. */
const char *enumerator_name(const struct parameter *parameter, enum ks_type type, uint64_t raw);
/* As ks_value_of(), but only a pointer has an outcome. */
struct ks_value argument_value(enum ks_type type, uint64_t raw);

struct inlined {
	const char *function;
	const char *file;		/* NULL if unknown */
	unsigned int line;
};

struct frame {
	uint64_t address;
	const char *function;		/* NULL if unknown */
	const char *module;		/* NULL in the kernel proper; with @user, a file's path */
	const char *build_id;		/* of that file, in hex; otherwise NULL */
	uint32_t offset;
	uint32_t size;
	bool exact;			/* not a return address */
	bool user;			/* in a program: see KS_FRAME_USER */
	bool anywhere;			/* merged across kernels, so it has no offset */

	/* With --lines. Whoever sets these owns the memory, which must outlive the stack. */
	unsigned int line;
	const char *file;		/* the place in @function; NULL if unknown */
	const struct place *place;	/* see lines/image.h; not NULL if it has a file */
	const struct inlined *inlined;	/* what was inlined at that place, innermost first */
	size_t nr_inlined;
	bool *missed;			/* if its debug information is lacking: see frame_shown() */
};

/* Whoever prints a frame calls this, so that only files that the output lacked are warned of. */
static inline void frame_shown(const struct frame *frame)
{
	if (frame->missed)
		*frame->missed = true;
}

/* A stack as it was last printed, so that printing it again is one write. */
struct rendering {
	char *bytes;
	size_t size;
};

/*
 * Frame 0 is the probed function. A stack lives as long as its source, unless
 * its id is 0: that one may last only as long as its event, so keep a stack_copy().
 */
struct stack {
	uint32_t id;
	bool truncated;
	bool incomplete;
	bool relative;			/* a node's: see KS_STACK_RELATIVE */
	bool enters_interrupt;		/* it is relative, and an interrupt came in between */
	bool shed;			/* there was no memory for its frames: see drops.h */
	struct rendering text;
	struct rendering json;
	uint64_t identity;		/* see identity.h; 0 until it is first needed */
	size_t nr_frames;
	struct frame frames[];		/* their names are its source's, or follow in a copy */
};

/* Copies the frames and their names, but not the renderings or the identity. */
struct stack *stack_copy(const struct stack *stack);
void stack_free(struct stack *stack);

struct task {
	uint32_t pid;
	uint32_t tid;
	uint32_t host_tid;
	uint16_t cpu;
	enum ks_context context;
	char comm[KS_COMM_LEN + 1];
};

struct argument {
	uint64_t raw;
	const char *bytes;		/* of a string, with no NUL after them; otherwise NULL */
	uint32_t withheld;		/* its number, with @fault: see withhold.h; or 0 */
	uint16_t length;
	bool fault;
	bool at_return;			/* it could not be read at entry, so was copied later */
	bool truncated;
};

/* A call that has returned or, in EVENT_INFLIGHT, one that has not. */
struct call {
	const struct probe *probe;
	struct stack *stack;		/* never NULL, but it may have no frames */
	uint64_t id;
	uint64_t entry_ns;
	uint64_t return_ns;		/* in flight: the time of the dump */
	uint64_t duration_ns;		/* in flight: its age */
	uint64_t raw;
	struct ks_value value;		/* @raw under the probe's type, and its outcome */
	uint16_t flags;			/* KS_CALL_* */
	bool returned;
	bool shed;			/* there was no memory for its tree: see drops.h */
	struct task task;
	struct ks_rec_nesting nesting;	/* all zeroes for scope=any */
	struct tree *tree;		/* NULL unless it is a root; see tree.h */
	struct argument args[KS_MAX_ARGS];	/* probe->nr_args of them */
	struct bytes fields;
};

/* A call that outlives its event: it has its own strings and, if the id is 0, stack. */
struct call *call_copy(const struct call *call);
void call_free(struct call *call);

struct count {
	const struct probe *probe;
	struct stack *stack;
	int32_t outcome;
	struct bytes fields;		/* only in EVENT_COUNT */
	uint64_t count;
	uint64_t total_ns;
	uint64_t self_ns;		/* less the time of the recorded calls inside them */
	uint64_t max_ns;
	uint64_t hist[KS_HIST_BUCKETS];
};

struct stats {
	const char *spec;
	const char *reason;		/* why it failed, or "" */
	enum ks_state state;
	uint32_t maxactive;
	uint32_t functions;
	uint32_t skipped;
	int tag;			/* as in struct probe */
	bool shared;			/* @maxactive is for several functions together */
	bool callees;			/* its calls are nodes of trees */
	bool from_glob;			/* a glob matched it; the user did not name it */
	uint64_t calls;
	uint64_t recorded;
	uint64_t filtered;
	uint64_t dropped;
	uint64_t dropped_memory;	/* of those, the ones that the tool had no memory for */
	uint64_t unreturned;
	uint64_t nmissed;
	uint64_t missed_pool;
	uint64_t missed_depth;
	uint64_t missed_nested;
	uint64_t unwind_mismatch;
};

struct refusal {
	int error;
	const char *command;
	const char *reason;
};

/* A function that a glob matched and that cannot be probed. */
struct skipped {
	int error;
	uint64_t address;
	const char *function;
	const char *module;		/* NULL in the kernel proper */
	const char *spec;
	const char *why;		/* such as "is kretstack's own code" */
};

/* A record of processes=1. What its kind does not have is NULL. */
struct process_event {
	const struct ks_rec_process *head;
	struct task task;
	const struct probe *probe;
	struct stack *stack;
	const struct ks_rec_signal *signal;
	const struct ks_rec_seccomp *seccomp;
	struct bytes output;
};

/* Something about a run that the module's stream does not have, kept in a recording. */
struct fact {
	const char *key;
	const char *text;		/* its first 4095 bytes are kept */
};

enum event_type {
	EVENT_OTHER,		/* a record that is unknown, or that only the decoder needs */
	EVENT_HELLO,
	EVENT_PROBE,
	EVENT_STACK,
	EVENT_CALL,
	EVENT_LOSS,
	EVENT_REFUSAL,
	EVENT_STATS,
	EVENT_CHANNEL,
	EVENT_COUNT,
	EVENT_INFLIGHT,
	EVENT_ADDRESS,
	EVENT_PROCESS,
	EVENT_END,		/* of a dump */
	EVENT_THROTTLE,		/* a live source has dealt with it */

	/* A session deals with these itself. */
	EVENT_SKIPPED,
	EVENT_FUNCTION,
	EVENT_MODULE,
	EVENT_USER,		/* a part of the copy of a user stack */
	EVENT_TREE,		/* a part of one; the whole comes with its root's EVENT_CALL */

	/* These have no record. Only a live source gives the first three. */
	EVENT_IDLE,		/* it is about to wait: a good time to flush */
	EVENT_TICK,		/* see live_settings.tick_ns */
	EVENT_STOPPING,		/* tracing is about to stop: a dump now misses no call's return */
	EVENT_FACT,
	EVENT_FLAW,		/* it follows the calls of a recording that is not whole */
	EVENT_STOPPED,		/* tracing is over and drained: the last chance for a dump */
};

/* It is valid until the next one is asked for; probes and stacks live longer. */
struct event {
	enum event_type type;
	const struct ks_rec *record;	/* as it was read; NULL if there is none */
	const struct host *host;
	union {
		const struct ks_rec_hello *hello;
		struct probe *probe;
		struct stack *stack;
		struct call call;	/* EVENT_CALL and EVENT_INFLIGHT */
		const struct ks_rec_loss *loss;
		const struct ks_rec_address *address;
		struct process_event process;
		struct refusal refusal;
		struct fact fact;
		const struct flaw *flaw;
		struct skipped skipped;
		struct stats stats;
		const struct ks_rec_function *function;
		const char *module;	/* it is being loaded, and waits for "resume" */
		const struct ks_rec_channel *channel;
		struct count count;
		const struct ks_rec_end *end;
		const struct ks_rec_throttle *throttle;
	};
};

/* "ok", "NULL", "ENOENT", or E and a number, which is written to @buffer. */
#define OUTCOME_NAME_SIZE 16
const char *outcome_name(int32_t outcome, char buffer[OUTCOME_NAME_SIZE]);
const char *type_name(enum ks_type type);
const char *state_name(enum ks_state state);
const char *context_name(enum ks_context context);

#endif
