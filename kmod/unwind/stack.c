// SPDX-License-Identifier: GPL-2.0
/* The names and the text of a saved stack's frames. */

#include "stack.h"
#include "symbols/resolve.h"

/**
 * ks_stack_name_frame() - name a frame as it was when its stack was saved
 * @stack: the stack
 * @i: the frame's index
 * @name: the result, which holds its own copy of the strings
 *
 * Context: Any.
 * Return: false if the name cannot be known.
 */
bool ks_stack_name_frame(const struct ks_stack *stack, unsigned int i, struct ks_name *name)
{
	/* A return address may be the first byte after the function that made the call. */
	unsigned int back = !ks_stack_is_exact(stack, i);

	if (!ks_resolve(name, stack->frames[i] - back, stack->generation))
		return false;

	name->offset += back;
	return true;
}

/**
 * ks_stack_print_frame() - write a line break and one frame
 * @dst: where to write
 * @size: the room at @dst
 * @stack: the stack
 * @i: the frame's index
 * @scratch: working space from the caller, as it is too large for a handler's stack
 *
 * Context: Any.
 * Return: the length of the whole text, as from snprintf().
 */
size_t ks_stack_print_frame(char *dst, size_t size, const struct ks_stack *stack, unsigned int i,
			    struct ks_name *scratch)
{
	char place[24] = "";

	if (!ks_stack_name_frame(stack, i, scratch))
		return snprintf(dst, size, KS_FRAME_PREFIX "%#lx", stack->frames[i]);

	if (i)
		snprintf(place, sizeof(place), "+0x%x/0x%x", scratch->offset, scratch->size);
	if (!scratch->module)
		return snprintf(dst, size, KS_FRAME_PREFIX "%s%s", scratch->function, place);
	return snprintf(dst, size, KS_FRAME_PREFIX "%s%s [%s]", scratch->function, place,
			scratch->module);
}

/**
 * ks_stack_end_text() - give the line that follows a stack's frames
 * @stack: the stack
 *
 * Context: Any.
 * Return: a constant string, which is empty if the stack is whole.
 */
const char *ks_stack_end_text(const struct ks_stack *stack)
{
	if (stack->flags & KS_STACK_TRUNCATED)
		return KS_FRAME_PREFIX "<truncated>";
	return stack->flags & KS_STACK_INCOMPLETE ? KS_FRAME_PREFIX "<incomplete>" : "";
}
