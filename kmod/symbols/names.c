// SPDX-License-Identifier: GPL-2.0

#include <linux/rcupdate.h>
#include <linux/string.h>

#include "history.h"
#include "names.h"
#include "symtab.h"
#include "vmlinux.h"

/* What kallsyms has at @addr at this moment. */
bool ks_name_now(struct ks_name *name, unsigned long addr)
{
	/* "function+0xoffset/0xsize [module]", or a bare address. */
	char *rest = name->storage + sprint_symbol(name->storage, addr);
	char *offset, *size;

	/* From the end, which is nearer: loading does this for every function. */
	while (rest > name->storage && *rest != '+')
		rest--;
	if (rest == name->storage)
		return false;

	*rest++ = '\0';
	name->function = name->storage;
	offset = strsep(&rest, "/");
	size = strsep(&rest, " ");
	if (!size || kstrtou32(offset, 16, &name->offset) || kstrtou32(size, 16, &name->size))
		return false;

	if (rest)
		rest++;
	name->module = strsep(&rest, "]");
	return true;
}

static bool name_from_grave(struct ks_name *name, const struct ks_grave *grave,
			    unsigned long addr)
{
	struct ks_symbol symbol;

	if (!ks_symtab_find(grave->symtab, grave->text.start, addr, &symbol))
		return false;

	strscpy(name->storage, symbol.name, KSYM_NAME_LEN);
	strscpy(name->storage + KSYM_NAME_LEN, grave->symtab->module, MODULE_NAME_LEN);
	name->function = name->storage;
	name->module = name->storage + KSYM_NAME_LEN;
	name->offset = addr - symbol.addr;
	name->size = symbol.size;
	return true;
}

static bool name_then(struct ks_name *name, unsigned long addr, u64 generation)
{
	const struct ks_grave *grave = ks_text_find_grave(addr, generation);

	if (grave)
		return name_from_grave(name, grave, addr);

	/*
	 * kallsyms gives generated code a module, such as "bpf". Nobody is told
	 * when such code is freed, so its name today proves nothing.
	 */
	return ks_name_now(name, addr) && (!name->module || ks_text_is_loaded(addr, generation));
}

static bool name_outside_vmlinux(struct ks_name *name, unsigned long addr, u64 generation)
{
	bool known;
	u64 now;

	rcu_read_lock_sched_notrace();
	do {
		now = ks_text_generation();
		known = name_then(name, addr, generation);
		/* Text is freed only after its generation has ended. */
		smp_rmb();
	} while (now != ks_text_generation());
	rcu_read_unlock_sched_notrace();
	return known;
}

/**
 * ks_name_frame() - name a frame as it was when its stack was saved
 * @name: the result
 * @addr: the frame
 * @exact: @addr is an instruction. Otherwise it is a return address, which
 *	may be the first byte after the function that made the call.
 * @generation: ks_text_generation() when the stack was saved
 *
 * Return: false if the name cannot be known.
 */
bool ks_name_frame(struct ks_name *name, unsigned long addr, bool exact, u64 generation)
{
	unsigned long inside = addr - !exact;

	if (ks_vmlinux_has(inside) ? !ks_name_now(name, inside) :
				     !name_outside_vmlinux(name, inside, generation))
		return false;

	name->offset += !exact;
	return true;
}
