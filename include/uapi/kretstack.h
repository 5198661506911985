/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The binary stream that /dev/kretstack, trace_raw and stats_raw give.
 *
 * It is a sequence of records in the kernel's byte order, each a multiple of 8
 * bytes long. A read() may end in the middle of one. A reader skips the types
 * and flags that it does not know, and whatever follows the parts of a record
 * that it does know: that is how the stream grows.
 *
 * Strings are NUL-terminated and arbitrary bytes otherwise.
 */
#ifndef _UAPI_KRETSTACK_H
#define _UAPI_KRETSTACK_H

#include <linux/types.h>

#define KS_DEVICE		"/dev/kretstack"
#define KS_MAGIC		"KRETSTAK"
#define KS_STREAM_VERSION	1

#define KS_RECORD_ALIGN		8
#define KS_RECORD_MAX		(128 * 1024)
#define KS_LINE_MAX		4096	/* a command, without its newline */
#define KS_MAX_FRAMES		127
#define KS_MAX_ARGS		8
#define KS_MAX_FIELDS		24
#define KS_STRING_MAX		255	/* bytes kept of a string argument */
#define KS_MESSAGE_MAX		511	/* bytes kept of a message */
#define KS_COMM_LEN		16
#define KS_HIST_BUCKETS		40
#define KS_USER_KB_MAX		256	/* the most that is copied of a user stack */

enum ks_record_type {
	KS_REC_HELLO	= 1,
	KS_REC_PROBE	= 2,
	KS_REC_STACK	= 3,
	KS_REC_CALL	= 4,
	KS_REC_LOSS	= 5,
	KS_REC_REFUSAL	= 6,
	KS_REC_STATS	= 7,
	KS_REC_CHANNEL	= 8,
	KS_REC_COUNT	= 9,
	KS_REC_INFLIGHT	= 10,
	KS_REC_END	= 11,
	KS_REC_SKIPPED	= 12,
	KS_REC_FUNCTION	= 13,
	KS_REC_MODULE	= 14,
	KS_REC_TREE	= 15,
	/* 16 was the code of a function. */
	KS_REC_ADDRESS	= 18,
	KS_REC_USER	= 20,
	KS_REC_USER_MEMORY = 21,
	KS_REC_TEXT	= 22,
	KS_REC_ORIGINAL	= 23,
	KS_REC_PROCESS	= 24,
	KS_REC_THROTTLE	= 25,
	/* The module never sends these or higher: they belong to recordings. */
	KS_REC_FILE_BASE = 0x100,
};

/* How to read a register: see kretstack_value.h. */
enum ks_type {
	KS_TYPE_AUTO,
	KS_TYPE_VOID,
	KS_TYPE_BOOL,
	KS_TYPE_S8,
	KS_TYPE_U8,
	KS_TYPE_S16,
	KS_TYPE_U16,
	KS_TYPE_S32,
	KS_TYPE_U32,
	KS_TYPE_S64,
	KS_TYPE_U64,
	KS_TYPE_PTR,
	KS_TYPE_STR,	/* arguments only */
	KS_TYPE_USTR,	/* arguments only */
	KS_TYPE_PLAIN64, /* as KS_TYPE_U64, but never an errno */
	/* Codes of their own, some of which stand for errnos. */
	KS_TYPE_BLK_STATUS,
	KS_TYPE_VM_FAULT,
	KS_TYPE_VERDICT,	/* of netfilter */
	KS_TYPE_DM_MAP,		/* what a target of device mapper has done with a bio */
};

/* Further types, which only a field can have. */
#define KS_TYPE_BYTES		0x80
#define KS_TYPE_SOCKADDR	0x81	/* as much of one as its family uses */

enum ks_context {
	KS_CONTEXT_TASK,
	KS_CONTEXT_SOFTIRQ,
	KS_CONTEXT_HARDIRQ,
	KS_CONTEXT_NMI,
};

enum ks_state {
	KS_STATE_ARMED,
	KS_STATE_DISABLED,
	KS_STATE_WAITING,
	KS_STATE_GONE,
	KS_STATE_FAILED,
};

enum ks_dump {
	KS_DUMP_STATS,
	KS_DUMP_COUNTS,
	KS_DUMP_INFLIGHT,
	KS_DUMP_FUNCTIONS,
	KS_DUMP_MODULES,
};

struct ks_rec {
	__u16 type;
	__u16 flags;	/* each type has its own */
	__u32 size;	/* of the whole record, padding included */
};

#define KS_FEATURE_FAST_UNWIND	(1 << 0)
/* Sets, globs on the kernel, "dump functions", and the keys attach and hold_ms. */
#define KS_FEATURE_SETS		(1 << 1)
/* scope=root and scope=callee. */
#define KS_FEATURE_TREES	(1 << 2)
/* The keys fetch and where. */
#define KS_FEATURE_FIELDS	(1 << 4)
/* The commands "branch" and "original". */
#define KS_FEATURE_BRANCHES	(1 << 3)
/* scope=allocate and scope=release. */
#define KS_FEATURE_WATCH	(1 << 5)
/* The keys user_kb and user_buffer_kb. */
#define KS_FEATURE_USER_STACKS	(1 << 6)
/* The key processes. */
#define KS_FEATURE_PROCESSES	(1 << 7)
/* The key link. */
#define KS_FEATURE_LINKS	(1 << 8)
/* The key fail, scope=leaf and the command "fault". */
#define KS_FEATURE_FAULTS	(1 << 9)

/* The first record of every stream. */
struct ks_rec_hello {
	struct ks_rec rec;
	char magic[8];
	__u32 version;		/* KS_STREAM_VERSION */
	__u32 features;
	char module_version[32];
};

/* Other functions have the same name: the address tells this one apart. */
#define KS_PROBE_AMBIGUOUS	(1 << 0)
/* The arguments are the system call's, and not its wrapper's. */
#define KS_PROBE_SYSCALL	(1 << 1)
/* Some callers use a clone, such as NAME.isra.0. Not set for the matches of a glob. */
#define KS_PROBE_CLONED		(1 << 2)

/*
 * A probed function. It comes before the first record that uses its id, and as
 * the answer to "add" and "check". Ids are never reused; one from "check" is 0.
 * After its three strings each field has a byte with its type, and its name.
 */
struct ks_rec_probe {
	struct ks_rec rec;
	__u64 address;		/* where it was first armed */
	__u32 id;
	__u8 ret;		/* enum ks_type */
	__u8 nr_args;
	__u8 nr_fields;
	__u8 reserved;
	__u8 args[KS_MAX_ARGS];	/* enum ks_type */
	char strings[];		/* function, module or "", spec */
};

/* A function that a glob or a set matched and that cannot be probed. It answers "check". */
struct ks_rec_skipped {
	struct ks_rec rec;
	__u64 address;
	__u32 error;		/* a positive errno */
	__u32 reserved;
	char strings[];		/* function, module or "", spec, what follows the name in a refusal */
};

/* A module is about to be probed. Its load waits for "resume", for hold_ms at most. */
struct ks_rec_module {
	struct ks_rec rec;
	char strings[];		/* its name */
};

/* Where a module's code is. It comes before each KS_REC_MODULE, and answers "dump modules". */
struct ks_rec_text {
	struct ks_rec rec;
	__u64 core;
	__u64 core_size;
	__u64 init;		/* of its __init functions */
	__u64 init_size;	/* 0 once they have been freed */
	char strings[];		/* its name */
};

/* The address is that of an instruction, and not a return address. */
#define KS_FRAME_EXACT		(1 << 0)
/*
 * A frame of a program, which only the tool writes. Its module is the path of a file, and
 * its address is the one that the file's symbols use.
 */
#define KS_FRAME_USER		(1 << 1)

struct ks_rec_frame {
	__u64 address;
	__u32 offset;		/* of the address, in its function */
	__u32 size;		/* of the function */
	__u32 function;		/* a string's offset in the record; 0: unknown */
	__u32 module;		/* likewise; 0: none */
	__u32 flags;
	union {
		__u32 reserved;
		__u32 build_id;	/* with KS_FRAME_USER: a string's offset, or 0; it is in hex */
	};
};

/* The module's ids of stacks are lower. These are for the tool's, which have user frames. */
#define KS_STACK_ID_JOINED	0xff000000U

#define KS_STACK_TRUNCATED	(1 << 0)
#define KS_STACK_INCOMPLETE	(1 << 1)
/*
 * The stack of a node of a tree. It ends with the frame in the node's parent, and
 * the rest is the parent's stack from its frame 1. A tail call has only frame 0.
 */
#define KS_STACK_RELATIVE	(1 << 2)

/*
 * A stack, innermost frame first, followed by the strings of its frames. It is
 * sent once, before the first record that uses its id. Ids are never reused,
 * but for 0: that stack has no place in the table, and serves only the next
 * call or inflight record.
 */
struct ks_rec_stack {
	struct ks_rec rec;
	__u32 id;
	__u32 nr_frames;
	struct ks_rec_frame frames[];
};

/* The task at entry. Ids are those of the reader's pid namespace, 0 outside. */
struct ks_rec_task {
	__u32 pid;
	__u32 tid;
	__u32 host_tid;		/* in the initial namespace */
	__u16 cpu;
	__u8 context;		/* enum ks_context */
	__u8 reserved;
	char comm[KS_COMM_LEN];
};

/* Where a call stands among those of probes with scope=outer or scope=inner. */
struct ks_rec_nesting {
	__u64 outer_id;		/* the nearest enclosing scope=outer call, or 0; for a leaf, the outermost */
	__u64 parent_id;	/* the nearest enclosing call of either scope, or 0 */
	/* These count the children whose type can fail, sent or not. */
	__u32 ordinal;		/* 1 for the parent's first; 0 if this one cannot fail */
	union {
		__u32 children;
		/* With scope=allocate: how many frames, from frame 0, lie inside the outer call. */
		__u32 inner_frames;
	};
};

#define KS_STRING_FAULT		(1 << 0)
#define KS_STRING_TRUNCATED	(1 << 1)
#define KS_STRING_AT_RETURN	(1 << 2)	/* unreadable at entry, so copied at return */
/* These two come with KS_STRING_FAULT, and only in a field. */
#define KS_STRING_NULL		(1 << 3)	/* the string's address is NULL */
#define KS_STRING_PENDING	(1 << 4)	/* it needs the return value */
/* An argument that lies in the read-only data of the kernel or of a module. */
#define KS_STRING_CONSTANT	(1 << 5)
/*
 * Only the tool writes this, with KS_STRING_FAULT. The length is true, and the bytes are a
 * __u32 that equal strings share, followed by zeroes.
 */
#define KS_STRING_WITHHELD	(1 << 6)

/* Padded so that the next one is aligned to 4. No NUL follows the bytes. */
struct ks_rec_string {
	__u16 length;
	__u16 flags;
	char bytes[];
};

#define KS_CALL_NESTING		(1 << 0)
/* It is the root of a tree, whose records have come before it. */
#define KS_CALL_TREE		(1 << 1)
/* With KS_CALL_TREE: a link has made it a root, and is the tree's first node. */
#define KS_CALL_LINKED		(1 << 2)
/* With KS_CALL_LINKED: it has not returned, but its thread has ended or waits for new work. */
#define KS_CALL_OPEN		(1 << 3)
/* With user_kb, a call that a program has made has one of the next three. */
#define KS_CALL_USER		(1 << 4)	/* the last KS_REC_USER is its own */
#define KS_CALL_USER_LOST	(1 << 5)	/* user_buffer_kb had no room for the copy */
#define KS_CALL_USER_UNKNOWN	(1 << 6)	/* its caller is gone, as after an exec, or is 32-bit */
/* With fail=1: the command "fault" can make such a call fail; and it has done so with this one. */
#define KS_CALL_FALLIBLE	(1 << 7)
#define KS_CALL_FAULT		(1 << 8)
/* With scope=leaf: the module of the outer call has made it itself, if only by a jump. */
#define KS_CALL_DIRECT		(1 << 9)

/*
 * A call that has returned. Times are CLOCK_MONOTONIC. A call that returned
 * before another, as any task could tell, comes before it. Then follow:
 *
 *  - a struct ks_rec_nesting, with KS_CALL_NESTING;
 *  - a __u64 for each of the probe's arguments;
 *  - a struct ks_rec_string for each of those that is a str or ustr;
 *  - a struct ks_rec_string for each of the probe's fields. A number is 8 bytes,
 *    which are not aligned. With KS_STRING_FAULT the bytes mean nothing.
 */
struct ks_rec_call {
	struct ks_rec rec;
	__u64 id;
	__u64 entry_ns;
	__u64 return_ns;
	__u64 value;		/* the raw register */
	__u32 probe;
	__u32 stack;
	struct ks_rec_task task;
};

/* The task entered the kernel by a system call, whose instruction @ip follows. */
#define KS_USER_SYSCALL		(1 << 0)
/* The copy ends because of user_kb, and not at the top of the stack. */
#define KS_USER_CUT		(1 << 1)

/* The user registers of the next call. Its memory follows, and then that call. */
struct ks_rec_user {
	struct ks_rec rec;
	__u64 ip;
	__u64 end;		/* of the copy, which starts at the stack pointer rounded down to 8 */
	__u32 nr_regs;
	__u32 reserved;
	__u64 regs[];		/* by their DWARF numbers */
};

/* The next part of a user stack. Pages that were not in memory are left out. */
struct ks_rec_user_memory {
	struct ks_rec rec;
	__u64 address;
	__u8 bytes[];		/* to the end of the record */
};

enum ks_node_kind {
	KS_NODE_CALL,
	KS_NODE_MESSAGE,	/* value is an enum ks_message_source; a NUL-terminated text follows */
	KS_NODE_BRANCH,		/* a struct ks_rec_branch follows */
	/* The task was off its CPU; value is 1 if it was preempted. A KS_LINK_WAKE may follow. */
	KS_NODE_SLEEP,
	/* These come last in a root that has something to explain, with tree=failures. */
	KS_NODE_CALLER,		/* a struct ks_rec_caller follows */
	KS_NODE_SECCOMP,	/* a struct ks_rec_seccomp follows */
	KS_NODE_SHORT_WRITE,	/* value is how many bytes it was asked to write; 0 if unknown */
	KS_NODE_LINK,		/* a struct ks_rec_link follows: see kretstack_link.h */
};

enum ks_message_source {
	KS_MESSAGE_LOG,		/* printk() */
	KS_MESSAGE_EXTACK,	/* netlink's extended ACK */
	KS_MESSAGE_MOUNT,	/* the log of a filesystem context */
};

/* An instruction of the command "branch", which has run inside the node's parent. */
struct ks_rec_branch {
	__u64 from;
	__u64 to;		/* the instruction that ran next */
	/* These are from just before it ran. */
	__u64 flags;		/* the register of that name */
	__u64 operands[2];	/* extended with zeroes */
	__u32 read;		/* a bit for each operand that was asked for and could be read */
	__u32 reserved;
};

#define KS_NR_LIMITS		16
#define KS_NR_GROUPS		8
#define KS_NR_MOUNTS		16

/* By the numbers of RLIMIT_*. */
struct ks_rec_limit {
	__u64 soft;
	__u64 hard;
};

/* The task as a root returns. Ids are those of the initial user namespace. */
struct ks_rec_caller {
	struct ks_rec_limit limits[KS_NR_LIMITS];
	__u32 fsuid;
	__u32 fsgid;
	__u32 nr_groups;	/* of which only the first are here */
	__u32 groups[KS_NR_GROUPS];
	/* The inode numbers of its namespaces, as in /proc/PID/ns. */
	__u32 user_ns;
	__u32 net_ns;
	__u32 ipc_ns;
	/* With EBUSY, the struct vfsmount of its working directory and of its first files; or 0. */
	__u64 cwd_mount;
	__u64 file_mounts[KS_NR_MOUNTS];
};

/* The filter's action was to kill. */
#define KS_SECCOMP_KILLED	(1 << 0)
/* The program gets a SIGSYS, and no result. */
#define KS_SECCOMP_SIGNALLED	(1 << 1)

/* A system call that seccomp did not let run. */
struct ks_rec_seccomp {
	__s64 result;		/* what the program gets in its place; 0 with a flag */
	__s32 nr;		/* negative if a tracer has taken it away */
	__u32 arch;		/* AUDIT_ARCH_* */
	__u32 filters;		/* how many the task has; 0 in strict mode */
	__u32 flags;
};

/* tree=failures has left out what it called. */
#define KS_NODE_PRUNED		(1 << 0)
/* The text goes on from that of the tree's last KS_MESSAGE_LOG, as with pr_cont(). */
#define KS_NODE_CONTINUED	(1 << 1)
/* The step "keep" of a link has run in this call. A root has the flag in its first node. */
#define KS_NODE_KEPT		(1 << 2)

/*
 * Something that happened inside the root of a tree. A reader skips the kinds that
 * it does not know. A call's arguments and fields follow as in a call record.
 */
struct ks_rec_node {
	__u16 size;		/* with what follows; a multiple of 8 */
	__u8 kind;		/* enum ks_node_kind */
	__u8 flags;
	__u16 depth;		/* 1 for what the root itself did */
	__u16 lost;		/* calls right below it that are missing; stops at 65535 */
	__u32 probe;
	__u32 stack;		/* 0 if the table was full */
	__u64 entry_ns;
	__u64 return_ns;	/* 0 if the return was not seen */
	__u64 value;		/* the raw register */
};

/* It grew past tree_max_kb. */
#define KS_TREE_TOO_BIG		(1 << 0)
/* Other trees had taken the rest of tree_kb. */
#define KS_TREE_NO_ROOM		(1 << 1)
/* Others with its signature have been sent, so it has no nodes. */
#define KS_TREE_REPEAT		(1 << 2)
/* Something was handed over in it, which another tree may have taken. */
#define KS_TREE_GAVE		(1 << 3)

/*
 * The next nodes of a tree, in the order in which they began. Each tree has at
 * least one such record, and all of them have the same head. Those of different
 * trees may alternate.
 */
struct ks_rec_tree {
	struct ks_rec rec;
	__u64 id;		/* of the root's call */
	__u32 signature;	/* with tree=failures: a hash of what failed, where and how */
	__u32 lost;		/* calls right below the root that are missing */
	struct ks_rec_node nodes[];
};

/*
 * What a kprobe has written over. It answers "original". Bytes after the first instruction
 * may be those of another kprobe.
 */
struct ks_rec_original {
	struct ks_rec rec;
	__u64 address;
	__u8 length;
	__u8 bytes[7];
};

#define KS_ADDRESS_RELEASED	(1 << 0)
#define KS_ADDRESS_HANDED	(1 << 1)	/* it is a struct ks_rec_handover */
#define KS_ADDRESS_IN_MODULE	(1 << 2)	/* its slot is in the module's data or stack frames */

/*
 * A watched address is being released. Without a flag, it is one of those that a
 * bulk allocator has put in an array, and the record of that call follows.
 */
struct ks_rec_address {
	struct ks_rec rec;
	__u64 call;		/* the id of the bulk call, or 0 */
	__u64 address;
	__u64 time_ns;
};

#define KS_HANDOVER_HEAD	512

/* An address that a call of scope=helper may have handed over. The record of that call follows. */
struct ks_rec_handover {
	struct ks_rec_address base;
	__u64 slot;		/* where it is stored; 0 if it is the call's result */
	__u64 page;		/* its struct page if it is in the linear map, or 0 */
	__u8 head[KS_HANDOVER_HEAD];	/* the memory at the address; zeroes where unreadable */
};

enum ks_process_kind {
	KS_PROCESS_FORK,	/* @other is the new process */
	KS_PROCESS_EXEC,	/* @value is the struct file of its standard error, or 0 */
	/* @value is its status as from wait(2), and @detail the signals that its first thread blocked. */
	KS_PROCESS_EXIT,	/* @other is the parent that is told */
	KS_PROCESS_SIGNAL,	/* @task has sent one to @other; a struct ks_rec_signal follows */
	KS_PROCESS_SECCOMP,	/* it has killed the thread; a struct ks_rec_seccomp follows */
	/*
	 * A call of @probe has returned @value, and has no call record. @detail is its first argument,
	 * but after an exec. Until the process next has a call record, writes output, gets a signal or
	 * loses a child, no more are sent of that probe with that argument. All from 64 up count as one.
	 */
	KS_PROCESS_SUCCESS,
	/*
	 * @detail bytes follow, which it has written to the file of its standard error. @value is
	 * that struct file, and @other the descriptor that it used: 1 or 2. One with no bytes
	 * stands for some that were left out, or could not be read.
	 */
	KS_PROCESS_OUTPUT,
};

/* What a process does or undergoes, with processes=1. A reader skips the kinds that it does not know. */
struct ks_rec_process {
	struct ks_rec rec;
	__u32 kind;		/* enum ks_process_kind */
	__u32 other;		/* a process's id is that in the reader's pid namespace */
	__u64 value;
	__u64 time_ns;
	__u64 detail;
	__u32 probe;		/* or 0 */
	__u32 stack;		/* of a signal's sender; 0 if there is none */
	struct ks_rec_task task;
};

/* One that is not ignored, and whose default is to end or stop a process. */
struct ks_rec_signal {
	__u32 number;
	__s32 code;		/* si_code */
	__u32 host_pid;		/* these are all of the receiver */
	__u32 host_tid;
	__u64 address;		/* of a fault */
	__u64 stack_top;	/* of its first thread, with a fault */
	struct ks_rec_limit limits[KS_NR_LIMITS];
};

/* Calls lost since the last such record. The stats count them as well. */
struct ks_rec_loss {
	struct ks_rec rec;
	__u64 dropped;
	__u64 overwritten;
};

#define KS_THROTTLE_SECONDS	5
#define KS_THROTTLE_TEXT	"[STOPPED: THE HANDLERS TOOK OVER max_cpu=%u PERCENT OF A CPU]\n"

/* The channel has stopped itself: its handlers took over @max_cpu percent of a CPU for that long. */
struct ks_rec_throttle {
	struct ks_rec rec;
	__u32 max_cpu;
	__u32 reserved;
};

struct ks_rec_refusal {
	struct ks_rec rec;
	__u32 error;		/* a positive errno */
	__u32 reserved;
	char strings[];		/* command, reason */
};

/* Its functions share one kretprobe. */
#define KS_STATS_SHARED		(1 << 0)
/* It has scope=callee, so its calls are dropped by full trees, and not by a full buffer. */
#define KS_STATS_CALLEES	(1 << 1)

struct ks_rec_stats {
	struct ks_rec rec;
	__u64 calls;
	__u64 recorded;
	__u64 filtered;
	__u64 dropped;
	__u64 unreturned;
	__u64 missed_pool;
	__u64 missed_depth;
	__u64 missed_nested;
	__u64 unwind_mismatch;
	__u32 state;		/* enum ks_state */
	__u32 maxactive;
	__u32 functions;	/* armed now */
	__u32 skipped;		/* matched, but could not be probed */
	char strings[];		/* spec, why it failed or "" */
};

/* One function's part of its spec's stats. One that has had no call has none. */
struct ks_rec_function {
	struct ks_rec rec;
	__u32 probe;
	__u32 reserved;
	__u64 calls;
	__u64 recorded;
	__u64 filtered;
	__u64 dropped;
	__u64 unreturned;
	__u64 missed_pool;
	__u64 missed_depth;
	__u64 missed_nested;
};

#define KS_CHANNEL_RUNNING	(1 << 0)
#define KS_CHANNEL_COUNTING	(1 << 1)
/* Probes were switched off for some of the time, so calls went unseen and uncounted. */
#define KS_CHANNEL_BLIND	(1 << 2)
/* It has stopped itself, as in struct ks_rec_throttle, and has not been started since. */
#define KS_CHANNEL_THROTTLED	(1 << 3)

/* What belongs to no one spec. It follows the stats records of a dump. */
struct ks_rec_channel {
	struct ks_rec rec;
	__u64 overwritten;
	__u64 stacks;		/* in the table */
	__u64 steps_fast;	/* with unwinder=verify */
	__u64 steps_kernel;
	__u64 memory_kb;	/* held by all channels */
	__u64 memory_limit_kb;
	/* With unwinder=verify, the calls whose walks were compared, and those without time for it. */
	__u64 compared;
	__u64 uncompared;
};

/*
 * Totals since the channel was cleared. Bucket n counts the durations of n
 * bits, 2^(n-1) to 2^n - 1 ns, and the last one all longer ones too.
 * The probe's fields follow as in a call record, and are part of the key.
 */
struct ks_rec_count {
	struct ks_rec rec;
	__u32 probe;
	__u32 stack;
	__s32 outcome;		/* see kretstack_value.h */
	__u32 reserved;
	__u64 count;
	__u64 total_ns;
	__u64 max_ns;
	__u64 hist[KS_HIST_BUCKETS];
	__u64 self_ns;		/* total_ns less the counted calls inside */
};

/* A call that has not returned. Its arguments and fields follow as those of a call do. */
struct ks_rec_inflight {
	struct ks_rec rec;
	__u64 id;
	__u64 entry_ns;
	__u64 age_ns;
	__u32 probe;
	__u32 stack;
	struct ks_rec_task task;
};

struct ks_rec_end {
	struct ks_rec rec;
	__u32 dump;		/* enum ks_dump */
	__u32 reserved;
	__u64 time_ns;
};

#endif /* _UAPI_KRETSTACK_H */
