// SPDX-License-Identifier: GPL-2.0
/* Recordings depend on what a function's "keep" means, so a row's role must not change. */
#include <string.h>

#include "handovers.h"
#include "lib/names.h"

#define WORK	"work items"
#define TIMERS	"timers"
#define HELPERS	"user-mode helpers"
#define RING	"io_uring's workers"
#define IO	"block I/O"
#define FILES	"writeback errors"
#define PACKETS	"packets"
#define PROBES	"drivers' probes"

#define ON_DROP		"take.packet= keep=1 claim.loss=0"
#define ON_REFUSAL	"take.packet= keep=1"
#define ON_DELIVERY	"take.loss= free.loss= keep=1"

const struct handover handovers[] = {
	{ WORK, { "__queue_work" }, "work_struct", "give.work=", ROLE_NONE },
	{ WORK, { "process_one_work" }, "work_struct", "run.work=", ROLE_NONE },
	{ TIMERS, { "enqueue_timer" }, "timer_list", "give.timer=", ROLE_NONE },
	{ TIMERS, { "call_timer_fn" }, "timer_list", "run.timer=", ROLE_NONE },
	{ TIMERS, { "hrtimer_start_range_ns" }, "hrtimer", "give.callback=", ROLE_NONE },
	{ NULL, { "__tasklet_schedule_common" }, "tasklet_struct", "give.callback=", ROLE_NONE },

	{ HELPERS, { "wake_up_new_task" }, "task_struct", "give.task=", ROLE_NONE },
	{ HELPERS, { "kernel_execve" }, NULL, "take.task=0", ROLE_NONE },
	{ NULL, { "load_module" }, NULL, "take.task=0", ROLE_NONE },

	/* A request can start another with no system call, so it is the whole ring that is claimed. */
	{ RING, { "io_submit_sqes" }, "io_ring_ctx", "claim.ring=", ROLE_NONE },
	{ RING, { "io_sq_offload_create" }, "io_ring_ctx", "give.ring=", ROLE_NONE },
	{ RING, { "io_wq_submit_work" }, "io_wq_work", "take.ring=@io_kiocb:work.ctx", ROLE_NONE },
	{ NULL, { "io_req_task_submit" }, "io_kiocb", "take.ring=->ctx", ROLE_NONE },

	{ IO, { "submit_bio_noacct" }, "bio", "give.bio=", ROLE_NONE },
	{ IO, { "bio_endio" }, "bio", "if=->bi_status keep=1 take.bio= take.request=", ROLE_IO_ERROR },
	/* The part that is split off a bio is never submitted. */
	{ NULL, { "bio_chain" }, "bio", "give.bio=", ROLE_NONE },
	{ IO, { "bio_put" }, "bio", "free.bio= free.request=", ROLE_NONE },
	{ NULL, { "blk_mq_complete_request" }, "request", "give.request=->bio", ROLE_NONE },
	{ FILES, { "__mark_inode_dirty" }, "inode", "claim.file=->i_mapping", ROLE_NONE },
	{ FILES, { "__destroy_inode" }, "inode", "free.file=->i_mapping", ROLE_NONE },
	{ FILES, { "do_writepages" }, "address_space", "take.file=", ROLE_NONE },
	{ FILES, { "__filemap_set_wb_err" }, "address_space", "watch=1 keep=", ROLE_FILE_ERROR },

	{ PACKETS, { "ip_output" }, "sk_buff", "claim.packet=", ROLE_NONE },
	{ NULL, { "ip6_output" }, "sk_buff", "claim.packet=", ROLE_NONE },
	{ PACKETS, { "__dev_queue_xmit" }, "sk_buff", "claim.packet=", ROLE_NONE },
	{ NULL, { "nf_hook_slow" }, "sk_buff", "claim.packet= take.packet=", ROLE_NONE },
	{ PACKETS, { "ip_rcv" }, "sk_buff", "take.packet=", ROLE_NONE },
	{ NULL, { "ipv6_rcv" }, "sk_buff", "take.packet=", ROLE_NONE },
	/* A list of packets, as a network card gives, goes past those two. */
	{ NULL, { "ip_local_deliver" }, "sk_buff", "take.packet=", ROLE_NONE },
	{ NULL, { "ip6_input" }, "sk_buff", "take.packet=", ROLE_NONE },
	{ NULL, { "ip_forward" }, "sk_buff", "take.packet=", ROLE_NONE },
	{ NULL, { "ip6_forward" }, "sk_buff", "take.packet=", ROLE_NONE },
	{ PACKETS, { "sk_skb_reason_drop", "kfree_skb_reason" }, "sk_buff", ON_DROP, ROLE_DROP },
	{ PACKETS, { "kfree_skb_list_reason" }, "sk_buff", ON_DROP, ROLE_DROP },
	{ NULL, { "dev_kfree_skb_any_reason", "__dev_kfree_skb_any" }, "sk_buff", ON_DROP, ROLE_DROP },
	/* A listener with no room takes a SYN for used, and gives no reason. */
	{ NULL, { "tcp_conn_request" }, "sk_buff", ON_DROP, ROLE_DROP },
	{ NULL, { "tcp_v4_send_reset" }, "sk_buff", ON_REFUSAL, ROLE_RESET },
	{ NULL, { "tcp_v6_send_reset" }, "sk_buff", ON_REFUSAL, ROLE_RESET },
	{ NULL, { "nf_send_reset" }, "sk_buff", ON_REFUSAL, ROLE_RESET },
	{ NULL, { "nf_send_reset6" }, "sk_buff", ON_REFUSAL, ROLE_RESET },
	{ NULL, { "__icmp_send" }, "sk_buff", ON_REFUSAL, ROLE_ICMP },
	{ NULL, { "icmp6_send" }, "sk_buff", ON_REFUSAL, ROLE_ICMP },
	{ PACKETS, { "sk_error_report" }, "sock", "if=->sk_err take.socket= keep=1", ROLE_SOCKET_ERROR },
	{ PACKETS, { "sock_def_readable" }, "sock", ON_DELIVERY, ROLE_DELIVERY },
	{ PACKETS, { "tcp_ack" }, "sock", ON_DELIVERY, ROLE_DELIVERY },
	{ PACKETS, { "__sk_free" }, "sock", "free.socket= " ON_DELIVERY, ROLE_SOCKET_END },

	{ PROBES, { "really_probe" }, "device", "keep=", ROLE_PROBE },
	{ PROBES, { "driver_register" }, "device_driver", "keep=", ROLE_DRIVER },
	{ NULL, { "device_add" }, "device", "if=->bus keep=", ROLE_DEVICE },

	{ NULL, { "mutex_lock", "mutex_lock_nested" }, "mutex", "hold.mutex=", ROLE_NONE },
	{ NULL, { "mutex_lock_interruptible", "mutex_lock_interruptible_nested" }, "mutex",
	  "hold.mutex=", ROLE_NONE },
	{ NULL, { "mutex_lock_killable", "mutex_lock_killable_nested" }, "mutex", "hold.mutex=", ROLE_NONE },
	{ NULL, { "mutex_trylock" }, "mutex", "hold.mutex=", ROLE_NONE },
	{ NULL, { "mutex_unlock" }, "mutex", "release.mutex=", ROLE_NONE },
	{ NULL, { "down_write" }, "rw_semaphore", "hold.rwsem=", ROLE_NONE },
	{ NULL, { "down_write_killable" }, "rw_semaphore", "hold.rwsem=", ROLE_NONE },
	{ NULL, { "down_read" }, "rw_semaphore", "hold.rwsem=", ROLE_NONE },
	{ NULL, { "up_write" }, "rw_semaphore", "release.rwsem=", ROLE_NONE },
	{ NULL, { "up_read" }, "rw_semaphore", "release.rwsem=", ROLE_NONE },
	{},
};

/* No function of the kernel's stands around the callback of an hrtimer or a tasklet. */
static const struct handover callback = { NULL, { NULL }, NULL, "interrupt=1 run.callback=$arg1", ROLE_NONE };

/* A driver's own ends in a jump to the block layer, and so would be on no stack. */
static const struct handover completion = {
	NULL, { NULL }, "request", "take.bio=->bio take.request=->bio", ROLE_NONE,
};

int parameter_of_type(const struct prototype *prototype, const char *type)
{
	size_t length = strlen(type);

	for (unsigned int i = 0; prototype && i < prototype->nr_args; i++) {
		const char *declared = strstr(prototype->args[i].declared ?: "", "struct ");

		if (declared && !strncmp(declared + strlen("struct "), type, length) &&
		    !strcmp(declared + strlen("struct ") + length, " *"))
			return (int)i;
	}
	return -1;
}

/* Any function of a module that has no types may be one. */
static bool may_be_callback(const struct prototype *prototype)
{
	return !prototype || (prototype->nr_args == 1 && (!parameter_of_type(prototype, "hrtimer") ||
							 !parameter_of_type(prototype, "tasklet_struct")));
}

static bool is_same(const char *name, const char *function)
{
	return name && *name == *function && !strcmp(name, function);
}

/* Every function of the kernel is asked about, and few have a row. */
static const struct handover *row_of(const char *function)
{
	static struct names listed;
	const struct handover *row;

	if (!listed.by_hash.count) {
		for (row = handovers; row->steps; row++) {
			names_intern(&listed, row->functions[0]);
			names_intern(&listed, row->functions[1]);
		}
	}
	if (!names_have(&listed, function))
		return NULL;
	for (row = handovers; !is_same(row->functions[0], function); row++)
		if (is_same(row->functions[1], function))
			break;
	return row;
}

const struct handover *handover_of(const char *function, const char *module,
				   const struct prototype *prototype)
{
	const struct handover *row = function ? row_of(function) : NULL;

	if (!function || row)
		return row;
	if (prototype && prototype->nr_args == 1 && prototype->ret.type == KS_TYPE_VOID &&
	    !parameter_of_type(prototype, "request") && (strstr(function, "complete") || strstr(function, "done")))
		return &completion;
	return module && may_be_callback(prototype) ? &callback : NULL;
}
