// SPDX-License-Identifier: GPL-2.0
#include "unwind.h"

static struct user_frame frame_at(struct tracker *tracker, const struct process *process,
				  uint64_t address, enum arrival arrival)
{
	struct mapping *mapping = process_mapping(process, address - (arrival != ARRIVAL_EXACT));
	struct user_frame frame = { .address = address };
	struct binary *binary;

	if (!mapping || !mapping->file)
		return frame;
	frame.file = mapping->file;
	frame.address = address - mapping->extent.start + mapping->offset;
	binary = tracker_binary(tracker, process, mapping);
	if (binary)
		frame.site = binary_site(binary, frame.address, arrival);
	return frame;
}

static enum step_result leave_frame(const struct user_frame *frame, const struct copy *copy,
				    struct registers *registers)
{
	if (frame->site && frame->site->step)
		return step_take(frame->site->step, copy, registers);
	/* The dynamic linker's entry has no description, but nothing is left of the stack there. */
	if (!copy->cut && registers->values[REGISTER_SP] == copy->span.end)
		return STEP_OUTERMOST;
	return STEP_FAILED;
}

void user_unwind(struct user_stack *stack, const struct copy *copy, struct tracker *tracker,
		 const struct process *process)
{
	enum arrival arrival = copy->in_syscall ? ARRIVAL_SYSCALL : ARRIVAL_EXACT;
	struct registers registers = copy->registers;
	enum step_result result = STEP_TAKEN;

	stack->nr_frames = 0;
	while (result == STEP_TAKEN && stack->nr_frames < KS_MAX_FRAMES) {
		struct user_frame *frame = &stack->frames[stack->nr_frames++];

		*frame = frame_at(tracker, process, registers.ip, arrival);
		result = leave_frame(frame, copy, &registers);
		if (result == STEP_TAKEN)
			arrival = step_leaves_signal(frame->site->step) ? ARRIVAL_EXACT : ARRIVAL_CALL;
	}

	if (result == STEP_OUTERMOST)
		stack->flags = 0;
	else if (result == STEP_TAKEN || (result == STEP_PAST_COPY && copy->cut))
		stack->flags = KS_STACK_TRUNCATED;
	else
		stack->flags = KS_STACK_INCOMPLETE;
}

struct frame user_frame_describe(const struct user_frame *frame)
{
	struct frame result = { .address = frame->address, .user = true };

	if (frame->site)
		result = frame->site->frame;
	if (frame->file)
		result.module = frame->file->path;
	return result;
}
