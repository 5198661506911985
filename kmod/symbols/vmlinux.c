// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe that is given a name takes the first function of that name, and
 * would silently miss the calls of the others. So the kernel's text is listed
 * once, by naming one address after another. The addresses are only ever probed
 * or compared with frames. A function with several names is listed under one.
 */

#include <linux/jhash.h>
#include <linux/sched.h>

#include "lib/buf.h"
#include "names.h"
#include "vmlinux.h"

struct function {
	u32 hash;
	s32 offset;	/* from anchor() */
};

struct ks_range ks_vmlinux_text __read_mostly;
static struct ks_buf functions;

static unsigned long anchor(void)
{
	return (unsigned long)register_kretprobe;
}

/* Up to the first dot, so that a function's clones are found with it. */
static u32 hash_name(const char *name)
{
	return jhash(name, strchrnul(name, '.') - name, 0);
}

/* Lists the symbol around @addr and gives its extent, or false outside the text. */
static bool list_symbol(unsigned long addr, struct ks_name *name, struct ks_range *extent)
{
	struct function function;

	if (!ks_name_now(name, addr) || name->module || name->offset >= name->size ||
	    !strcmp(name->function, "_etext") || !strcmp(name->function, "__start_rodata"))
		return false;

	*extent = (struct ks_range){ addr - name->offset, name->size };
	function = (struct function){ hash_name(name->function), extent->start - anchor() };
	ks_buf_append(&functions, &function, sizeof(function));
	cond_resched();
	return true;
}

int ks_vmlinux_init(void)
{
	unsigned long start = anchor(), end = anchor() - KS_FUNCTION_PADDING;
	struct ks_range extent;
	struct ks_name name;

	while (list_symbol(start - KS_FUNCTION_PADDING - 1, &name, &extent))
		start = extent.start;
	while (list_symbol(end + KS_FUNCTION_PADDING, &name, &extent))
		end = extent.start + extent.size;

	if (functions.failed) {
		ks_vmlinux_exit();
		return -ENOMEM;
	}

	ks_vmlinux_text = (struct ks_range){ start, end - start };
	return 0;
}

void ks_vmlinux_exit(void)
{
	ks_buf_free(&functions);
}

/*
 * Steps through the symbols that may be @function or a part or clone of it, and
 * gives the address and name of each, then 0. Start with *@pos at 0.
 */
unsigned long ks_vmlinux_next(const char *function, size_t *pos, struct ks_name *name)
{
	const struct function *all = (const struct function *)functions.data;
	size_t nr = functions.len / sizeof(*all);
	u32 hash = hash_name(function);

	for (size_t i = *pos; i < nr; i++) {
		if (all[i].hash == hash && ks_name_now(name, anchor() + all[i].offset)) {
			*pos = i + 1;
			return anchor() + all[i].offset;
		}
	}
	return 0;
}

/* The first function of that name, or an empty range. */
struct ks_range ks_vmlinux_find(const char *function)
{
	struct ks_name name;
	unsigned long addr;
	size_t pos = 0;

	while ((addr = ks_vmlinux_next(function, &pos, &name)))
		if (!strcmp(name.function, function))
			return (struct ks_range){ addr, name.size };
	return (struct ks_range){};
}
