// SPDX-License-Identifier: GPL-2.0

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpuhotplug.h>
#include <linux/ktime.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "lib/memory.h"
#include "ring.h"

/* The kernel gives no CPU less. */
#define CPU_SIZE_MIN	SZ_8K

static enum cpuhp_state hotplug_state;

/* Each page has a header and a descriptor. The reader's page and the CPU's state are extra. */
static u64 cpu_bytes(unsigned long size)
{
	return (DIV_ROUND_UP(size, PAGE_SIZE - 16) + 2) * (PAGE_SIZE + L1_CACHE_BYTES);
}

/*
 * The kernel gives a CPU that comes online a buffer without asking us: as large as
 * the others if they are all equal, and else the smallest. Charges for the full size,
 * or if there is no room cuts the buffer down. Gives -EBUSY while the ring is copied.
 */
static int adopt_cpu(struct ks_ring *ring, int cpu)
{
	u64 bytes = cpu_bytes(ring->cpu_size);
	struct ks_error err;
	int ret;

	ret = ks_memory_charge(bytes, "lower buffer_kb", &err);
	if (!ret) {
		ret = ring_buffer_resize(ring->buffer, ring->cpu_size, cpu);
		if (!ret)
			goto charged;
		ks_memory_refund(bytes);
		ret = ret == -EBUSY ? ret : ks_memory_failure(bytes, "lower buffer_kb", &err);
	}
	if (ret == -EBUSY || ring_buffer_resize(ring->buffer, CPU_SIZE_MIN, cpu))
		return -EBUSY;

	pr_notice("CPU %d gets the smallest buffer: %s\n", cpu, err.reason);
	bytes = cpu_bytes(CPU_SIZE_MIN);
	ks_memory_force_charge(bytes);
charged:
	ring->bytes += bytes;
	cpumask_set_cpu(cpu, &ring->charged_cpus);
	return 0;
}

static void adopt_new_cpus(struct work_struct *work)
{
	struct ks_ring *ring = container_of(to_delayed_work(work), struct ks_ring, adopt);
	int cpu;

	for_each_cpu_andnot(cpu, cpu_possible_mask, &ring->charged_cpus)
		if (ring_buffer_size(ring->buffer, cpu) && adopt_cpu(ring, cpu))
			schedule_delayed_work(&ring->adopt, HZ / 10);
}

/* Resizing waits for the hotplug lock, so it cannot be done here. */
static int on_cpu_online(unsigned int cpu, struct hlist_node *node)
{
	schedule_delayed_work(&container_of(node, struct ks_ring, hotplug)->adopt, 0);
	return 0;
}

/**
 * ks_ring_hotplug_init() - let rings hear of CPUs that come online
 *
 * Context: Module init, before the first ring is made.
 * Return: 0 or an error.
 */
int ks_ring_hotplug_init(void)
{
	int ret = cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, KBUILD_MODNAME "/ring:online",
					  on_cpu_online, NULL);

	if (ret < 0)
		return ret;
	hotplug_state = ret;
	return 0;
}

/**
 * ks_ring_hotplug_exit() - undo ks_ring_hotplug_init()
 *
 * Context: Module exit, after the last ring is destroyed.
 */
void ks_ring_hotplug_exit(void)
{
	cpuhp_remove_multi_state(hotplug_state);
}

/* @ring is all zeroes. Call ks_ring_destroy() after a failure too. */
int ks_ring_init(struct ks_ring *ring, u32 buffer_kb, bool overwrite, struct ks_error *err)
{
	u64 bytes;
	int ret;

	ring->cpu_size = (unsigned long)buffer_kb * SZ_1K;
	cpumask_copy(&ring->charged_cpus, cpu_online_mask);
	bytes = cpu_bytes(ring->cpu_size) * cpumask_weight(&ring->charged_cpus);
	ret = ks_memory_charge(bytes, "lower buffer_kb or stacks", err);
	if (ret)
		return ret;
	ring->bytes = bytes;

	ring->heads = kvcalloc(nr_cpu_ids, sizeof(*ring->heads), KS_GFP);
	if (!ring->heads)
		return ks_fail_nomem(err);
	ring->buffer = ring_buffer_alloc(ring->cpu_size, overwrite ? RB_FL_OVERWRITE : 0);
	if (!ring->buffer)
		return ks_memory_failure(bytes, "lower buffer_kb", err);

	INIT_DELAYED_WORK(&ring->adopt, adopt_new_cpus);
	/* This fails only for a state that is not set up. */
	cpuhp_state_add_instance_nocalls(hotplug_state, &ring->hotplug);
	/* A CPU may have come online since the charge. */
	schedule_delayed_work(&ring->adopt, 0);
	return 0;
}

void ks_ring_destroy(struct ks_ring *ring)
{
	if (ring->buffer) {
		cpuhp_state_remove_instance_nocalls(hotplug_state, &ring->hotplug);
		cancel_delayed_work_sync(&ring->adopt);
		ring_buffer_free(ring->buffer);
	}
	kvfree(ring->heads);
	ks_memory_refund(ring->bytes);
}

/* The call is on the reader's page, which writers do not overwrite. */
static const struct ks_rec_call *peek(struct ks_ring *ring, int cpu)
{
	struct ring_buffer_event *event = ring_buffer_peek(ring->buffer, cpu, NULL, NULL);
	const struct ks_rec_call *call = event ? ring_buffer_event_data(event) : NULL;

	return call && call->return_ns <= ring->horizon_ns ? call : NULL;
}

/**
 * ks_ring_begin() - start a pass over the calls that have returned by now
 * @ring: the ring
 *
 * Later calls wait for the next pass. A CPU that is empty now might still get an earlier one,
 * and the order would be wrong.
 *
 * Context: Process context, under the channel's read_lock. Hold it for the whole pass.
 */
void ks_ring_begin(struct ks_ring *ring)
{
	int cpu;

	ring->horizon_ns = ktime_get_mono_fast_ns();
	ring->nr_heads = 0;
	for_each_possible_cpu(cpu) {
		const struct ks_rec_call *call = peek(ring, cpu);

		if (call)
			ring->heads[ring->nr_heads++] = (struct ks_ring_head){ call, cpu };
	}
}

/**
 * ks_ring_oldest() - find the next call of a pass
 * @ring: the ring
 *
 * Context: Process context, under the channel's read_lock.
 * Return: the CPU's head that has it, or NULL at the end. The ring owns the call, which is
 *	valid until ks_ring_consume().
 */
struct ks_ring_head *ks_ring_oldest(struct ks_ring *ring)
{
	struct ks_ring_head *oldest = ring->nr_heads ? ring->heads : NULL;

	for (unsigned int i = 1; i < ring->nr_heads; i++)
		if (ring->heads[i].call->return_ns < oldest->call->return_ns)
			oldest = &ring->heads[i];
	return oldest;
}

/**
 * ks_ring_consume() - take a call out of the ring
 * @ring: the ring
 * @head: what ks_ring_oldest() gave
 *
 * Context: Process context, under the channel's read_lock.
 */
void ks_ring_consume(struct ks_ring *ring, struct ks_ring_head *head)
{
	ring_buffer_consume(ring->buffer, head->cpu, NULL, NULL);
	head->call = peek(ring, head->cpu);
	if (!head->call)
		*head = ring->heads[--ring->nr_heads];
}
