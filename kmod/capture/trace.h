/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kretstack

#if !defined(_KS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _KS_TRACE_H

#include <linux/tracepoint.h>

#include "unwind/stack.h"

/*
 * The names are in the event as text. A format cannot loop over the frames, and
 * %pS would name freed text after whatever is there when the trace is read.
 */
#define KS_EVENT_FIELDS						\
	__field(u64, call_id)					\
	__field(u32, stack_id)					\
	__field(u32, stack_flags)				\
	__string(func, func)					\
	__dynamic_array(u64, frames, stash->nr)			\
	__string(stack, text)

#define KS_EVENT_ASSIGN()							\
	do {									\
		__entry->call_id = call_id;					\
		__entry->stack_id = stack_id;					\
		__entry->stack_flags = stash->flags;				\
		memcpy(__get_str(func), func, __get_dynamic_array_len(func));	\
		memcpy(__get_dynamic_array(frames), stash->frames,		\
		       __get_dynamic_array_len(frames));			\
		memcpy(__get_str(stack), text, __get_dynamic_array_len(stack));	\
	} while (0)

TRACE_EVENT(kretstack_entry,
	TP_PROTO(const char *func, u64 call_id, u32 stack_id, const struct ks_stack *stash,
		 const char *text),
	TP_ARGS(func, call_id, stack_id, stash, text),
	TP_STRUCT__entry(KS_EVENT_FIELDS),
	TP_fast_assign(KS_EVENT_ASSIGN();),
	TP_printk("func=%s call_id=%llu stack_id=%u%s", __get_str(func), __entry->call_id,
		  __entry->stack_id, __get_str(stack))
);

TRACE_EVENT(kretstack_return,
	TP_PROTO(const char *func, u64 call_id, u32 stack_id, const struct ks_stack *stash,
		 const char *text, s64 retval, u64 duration_ns),
	TP_ARGS(func, call_id, stack_id, stash, text, retval, duration_ns),
	TP_STRUCT__entry(KS_EVENT_FIELDS __field(s64, retval) __field(u64, duration_ns)),
	TP_fast_assign(KS_EVENT_ASSIGN();
		       __entry->retval = retval;
		       __entry->duration_ns = duration_ns;),
	TP_printk("func=%s call_id=%llu stack_id=%u retval=%lld duration_ns=%llu%s",
		  __get_str(func), __entry->call_id, __entry->stack_id, __entry->retval,
		  __entry->duration_ns, __get_str(stack))
);

#endif /* _KS_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH capture
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
