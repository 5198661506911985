// SPDX-License-Identifier: GPL-2.0

#include <linux/glob.h>
#include <linux/hash.h>
#include <linux/jhash.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "attach/attach.h"
#include "deny.h"
#include "lib/memory.h"
#include "parse/text.h"
#include "symbols/aliases.h"
#include "symbols/history.h"
#include "symbols/symtab.h"
#include "symbols/vmlinux.h"
#include "target.h"

#define SYMBOLS_IN_TURN	64

struct search {
	const struct ks_query *query;
	struct ks_member only;		/* unless the query is a set */
	struct ks_buf *targets;
	bool cloned;			/* the text has a clone of the one function wanted */
};

/* A copy that the compiler made for some callers, such as NAME.isra.0. */
static bool is_clone(const char *name, const char *function)
{
	size_t len = str_has_prefix(name, function);

	return len && name[len] == '.' && !ks_is_fragment(name);
}

static bool is_excluded(const char *name, const char *exclude)
{
	char glob[KS_FUNCTION_LEN];

	while (*exclude) {
		size_t len = strcspn(exclude, ",");

		strscpy(glob, exclude, min(len + 1, sizeof(glob)));
		if (glob_match(strim(glob), name))
			return true;
		exclude += len + !!exclude[len];
	}
	return false;
}

static void consider(struct search *search, const struct ks_text *text, const char *name,
		     unsigned long addr, u32 place)
{
	const struct ks_query *query = search->query;
	const struct ks_member *member = NULL;
	struct ks_target *target;
	enum ks_match match;

	if (query->set)
		match = ks_set_match(query->set, text, name, addr, &member);
	else
		match = ks_member_match(&search->only, text, name, addr);

	if (!query->name->glob && is_clone(name, search->only.function))
		search->cloned = true;
	if (match == KS_MATCH_NONE || (match == KS_MATCH_GLOB && ks_is_fragment(name)))
		return;
	if (query->name->glob && is_excluded(name, query->exclude))
		match = KS_MATCH_OMITTED;

	target = ks_buf_room(search->targets, sizeof(*target));
	if (!target)
		return;
	*target = (struct ks_target){ name, text->module, addr, member, .match = match, .place = place };
	search->targets->len += sizeof(*target);
}

/* Ends the search of a text, whose targets begin at @first. */
static void flag_cloned(struct search *search, size_t first)
{
	struct ks_target *all = (struct ks_target *)search->targets->data;

	for (size_t i = first; search->cloned && i < ks_targets_count(search->targets); i++)
		all[i].flags |= KS_PROBE_CLONED;
	search->cloned = false;
}

static bool may_match(const struct search *search, const struct ks_text *text)
{
	return search->query->set || ks_member_covers(&search->only, text);
}

static void search_module_text(struct search *search, const struct module *mod, bool init)
{
	struct ks_text text = { mod->name, search->query->coming };
	size_t first = ks_targets_count(search->targets);
	struct ks_symbol symbol;
	unsigned int pos = 0;

	if (!may_match(search, &text))
		return;

	while (ks_module_symbol_next(mod, init, &pos, &symbol))
		consider(search, &text, symbol.name, symbol.addr, 0);
	flag_cloned(search, first);
	cond_resched();
}

static bool is_in_state(const struct ks_module *module, enum module_state state)
{
	return READ_ONCE(module->mod->state) == state;
}

static bool has_init_text(const struct ks_module *module)
{
	return module->init.size && is_in_state(module, MODULE_STATE_COMING);
}

static void search_module(struct search *search, const struct ks_module *module)
{
	if (is_in_state(module, MODULE_STATE_GOING))
		return;

	search_module_text(search, module->mod, false);
	if (has_init_text(module))
		search_module_text(search, module->mod, true);
}

static const struct ks_text vmlinux = { "" };

static void search_vmlinux(struct search *search)
{
	const char *wanted = search->query->name->glob ? NULL : search->only.function;
	const char *pattern = search->only.function;
	char initial = ks_is_word_char(*pattern) ? *pattern : 0;
	struct ks_symbol symbol;
	unsigned int pos = 0;

	if (!may_match(search, &vmlinux))
		return;

	while (ks_vmlinux_next(wanted, &pos, &symbol)) {
		if (!initial || *symbol.name == initial)
			consider(search, &vmlinux, symbol.name, symbol.addr, pos);
		if (!(pos % SYMBOLS_IN_TURN))
			cond_resched();
	}
	flag_cloned(search, 0);
}

static bool text_has(const struct module *mod, bool init, const char *name)
{
	struct ks_symbol symbol;
	unsigned int pos = 0;

	while (ks_module_symbol_next(mod, init, &pos, &symbol))
		if (!strcmp(symbol.name, name))
			return true;
	return false;
}

static bool is_in_a_module(const char *name)
{
	const struct ks_module *module;

	list_for_each_entry(module, &ks_history_modules, node) {
		if (is_in_state(module, MODULE_STATE_GOING))
			continue;
		if (text_has(module->mod, false, name) || (has_init_text(module) &&
							   text_has(module->mod, true, name)))
			return true;
	}
	return false;
}

/* The kernel's functions are listed under one name each. Only kprobes can look up another. */
static int search_alias(struct search *search, const char *alias, struct ks_error *err)
{
	unsigned long addr = ks_alias_find(alias);
	struct ks_name name;
	int ret;

	if (addr) {
		consider(search, &vmlinux, alias, addr, 0);
		return 0;
	}
	if (ks_is_fragment(alias))
		return ks_fail(err, -EOPNOTSUPP, "%s " KS_FRAGMENT, alias);
	/* kprobes would find that one, and can oops on a module's last: see arch/x86.c. */
	if (is_in_a_module(alias))
		return -ENOENT;
	ret = ks_kretprobe_try(alias, &addr, err);
	if (ret)
		return ret;
	if (ks_vmlinux_has(addr) && ks_name_now(&name, addr)) {
		ks_alias_remember(alias, addr - name.offset);
		consider(search, &vmlinux, alias, addr - name.offset, 0);
	}
	return 0;
}

/* A member that names no function is no error: it may be meant for another kernel. */
static int search_aliases(struct search *search, struct ks_error *err)
{
	struct ks_member *member;

	list_for_each_entry(member, &search->query->set->members, node) {
		if (member->found || member->glob || !ks_member_covers(member, &vmlinux))
			continue;
		if (fatal_signal_pending(current))
			return ks_fail(err, -EINTR, "the writer was killed");
		if (search_alias(search, member->function, err) == -ENOMEM)
			return -ENOMEM;
	}
	return 0;
}

static int search_all(struct search *search, struct ks_error *err)
{
	const struct ks_query *query = search->query;
	const struct ks_module *module;
	struct ks_member *member;
	int ret;

	if (query->set)
		list_for_each_entry(member, &query->set->members, node)
			member->found = false;

	search_vmlinux(search);
	list_for_each_entry(module, &ks_history_modules, node)
		if (module->mod != THIS_MODULE)
			search_module(search, module);
	if (query->set)
		return search_aliases(search, err);

	/* Only to be refused: it must not make another function's name ambiguous. */
	if (!search->targets->len && (!query->name->glob || !strcmp(search->only.module,
								    KBUILD_MODNAME)))
		search_module_text(search, THIS_MODULE, false);
	if (search->targets->len || search->only.glob || !may_match(search, &vmlinux))
		return 0;

	ret = search_alias(search, search->only.function, err);
	return ret == -ENOENT ? 0 : ret;
}

/* Gives the slot of @table that has a target with the key of @target, or else a free one. */
static struct ks_target **find_twin(struct ks_target **table, unsigned int bits,
				    const struct ks_target *target, bool by_name)
{
	size_t i = by_name ? jhash(target->function, strlen(target->function), 0) :
			     hash_long(target->addr, bits);

	for (;; i++) {
		struct ks_target **slot = &table[i & (BIT(bits) - 1)];

		if (!*slot || (by_name ? !strcmp((*slot)->function, target->function) :
					 (*slot)->addr == target->addr))
			return slot;
	}
}

/* Keeps one name for each address, flags names that have several, and drops the unwanted. */
static int settle(struct ks_buf *targets)
{
	unsigned int bits = order_base_2(ks_targets_count(targets)) + 1;
	struct ks_target **table = kvcalloc(BIT(bits), sizeof(*table), KS_GFP);
	struct ks_target *target, **twin, *kept = (struct ks_target *)targets->data;

	if (!table)
		return -ENOMEM;

	ks_buf_for_each(target, targets) {
		twin = find_twin(table, bits, target, false);
		if (*twin && (*twin)->match >= target->match) {
			target->match = KS_MATCH_NONE;
			continue;
		}
		if (*twin)
			(*twin)->match = KS_MATCH_NONE;
		*twin = target;
	}

	memset(table, 0, BIT(bits) * sizeof(*table));
	ks_buf_for_each(target, targets) {
		if (target->match == KS_MATCH_NONE)
			continue;
		twin = find_twin(table, bits, target, true);
		if (*twin) {
			(*twin)->flags |= KS_PROBE_AMBIGUOUS;
			target->flags |= KS_PROBE_AMBIGUOUS;
		}
		*twin = target;
	}
	kvfree(table);

	ks_buf_for_each(target, targets)
		if (target->match > KS_MATCH_NAMESAKE && target->match != KS_MATCH_OMITTED)
			*kept++ = *target;
	targets->len = (char *)kept - targets->data;
	return 0;
}

/* Gives 0 if a spec that has no function now can wait for a module to bring one. */
static int refuse_empty(const struct search *search, struct ks_error *err)
{
	const struct ks_member *only = &search->only;
	const struct ks_module *module = ks_history_find_module(only->module);
	bool in_module = *only->module && strcmp(only->module, KS_VMLINUX);

	if (search->query->set || ks_is_glob(only->module))
		return 0;
	if (!in_module && only->address)
		return ks_fail(err, -ENOENT, "there is no function %s at %#llx", only->function,
			       only->address);
	if (!in_module && only->glob)
		return ks_fail(err, -ENOENT, "no function matches %s", only->function);
	if (!in_module)
		return ks_fail(err, -ENOENT,
			       "there is no function %s; it may be inlined, or need a MODULE: to wait for",
			       only->function);

	if (!module || is_in_state(module, MODULE_STATE_GOING)) {
		if (only->address)
			return ks_fail(err, -ENOENT, "%s is not loaded, so it has no addresses",
				       only->module);
		return 0;
	}
	if (only->address)
		return ks_fail(err, -ENOENT, "module %s has no such function at that address",
			       only->module);

	/* It was in the init text, and will be there again at the next load. */
	if (!module->init.size && ks_symtab_remembers(only->module, only->function))
		return 0;
	return ks_fail(err, -ENOENT, "module %s has no such function%s", only->module,
		       is_in_state(module, MODULE_STATE_COMING) ? "" :
		       "; for an __init function, add the spec before loading the module");
}

/* Without an ftrace site kprobes decodes the whole function, and can overrun: see arch/x86.c. */
static bool is_followed_by_text(unsigned long addr)
{
	struct ks_name name;
	u8 next;

	return ks_name_now(&name, addr) &&
	       !copy_from_kernel_nofault(&next, (void *)addr + name.size, sizeof(next));
}

/*
 * Leaves to kprobes the functions that are named exactly, and lack only an ftrace site. One that
 * the handlers call, such as memset(), would count each of those calls as missed.
 */
static void allow_library(struct ks_buf *targets)
{
	struct ks_target *target;

	ks_buf_for_each(target, targets) {
		if (target->error == -EOPNOTSUPP && target->match != KS_MATCH_GLOB &&
		    !ks_deny_instruction(target->function, target->addr) &&
		    !ks_is_fragment(target->function) && is_followed_by_text(target->addr)) {
			target->error = 0;
			target->unfit = NULL;
		}
	}
}

/*
 * Fills the empty @targets with a struct ks_target for each address that @query means,
 * fit or not. It stays empty if the spec has to wait for a module. Free it even on failure.
 */
int ks_targets_find(struct ks_buf *targets, const struct ks_query *query, struct ks_error *err)
{
	struct search search = { .query = query, .targets = targets };
	int ret = ks_member_init(&search.only, query->name, err);

	if (ret)
		return ret;

	if (query->coming)
		search_module(&search, query->coming);
	else
		ret = search_all(&search, err);
	if (ret)
		return ret;

	if (targets->failed || settle(targets))
		return ks_fail_nomem(err);
	if (!targets->len)
		return refuse_empty(&search, err);

	ret = ks_targets_vet(targets, err);
	if (!ret && query->library)
		allow_library(targets);
	return ret;
}
