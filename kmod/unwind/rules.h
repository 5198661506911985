/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembered unwinding. The step from a return address to its caller's frame is
 * always the same, so it is learnt once from the kernel's ORC unwinder.
 */
#ifndef _KS_RULES_H
#define _KS_RULES_H

#include <linux/hash.h>

struct ks_range;

#ifdef CONFIG_UNWINDER_ORC

enum ks_rule_kind {
	KS_RULE_NONE,		/* the address is not known */
	KS_RULE_SP,		/* the caller's sp is sp + offset */
	KS_RULE_BP,		/* the caller's sp is bp + offset */
	KS_RULE_ALIGNED,	/* the caller's sp is *(bp - offset), and its bp is *bp */
	KS_RULE_LINK,		/* the caller's sp is *sp + offset, on another stack */
	KS_RULE_REGS,		/* there is a struct pt_regs at sp + offset */
	KS_RULE_END,		/* the stack ends */
	KS_RULE_KERNEL,		/* the address is good, but only the kernel can step */
};

/* One word, so that it is read and written whole without a lock. */
union ks_rule {
	u64 word;
	struct {
		u8 kind;	/* enum ks_rule_kind */
		u8 bp_slot;	/* the caller's bp is this many words below its sp; 0: unchanged */
		u16 offset;
		s32 ip;		/* all text is in the top 2 GiB */
	};
};

/* At its ftrace site a function has pushed nothing yet. */
#define KS_RULE_AT_ENTRY ((union ks_rule){ .kind = KS_RULE_SP, .offset = sizeof(long) })

/* For the walk's loop, where gcc would give each field a register of its own, and spill. */
#define ks_rule_kind(rule)	((u8)(rule).word)
#define ks_rule_bp_slot(rule)	((long)((rule).word >> 8 & 0xff))
#define ks_rule_offset(rule)	((u32)(rule).word >> 16)

#define KS_RULE_BITS	16
#define KS_RULE_WAYS	8

extern u64 ks_rules[(1 << KS_RULE_BITS) + KS_RULE_WAYS - 1];

static __always_inline u64 *ks_rules_bucket(unsigned long ip)
{
	return &ks_rules[hash_32(ip, KS_RULE_BITS)];
}

static __always_inline union ks_rule ks_rules_find(unsigned long ip)
{
	const u64 *bucket = ks_rules_bucket(ip);
	union ks_rule rule = { READ_ONCE(bucket[0]) };

	if (likely(rule.ip == (long)ip))
		return rule;

	for (int way = 1; way < KS_RULE_WAYS && rule.word; way++) {
		rule.word = READ_ONCE(bucket[way]);
		if (rule.ip == (long)ip)
			return rule;
	}
	return (union ks_rule){};
}

struct unwind_state;

void ks_rules_init(void);
void ks_rules_step_and_learn(struct unwind_state *state);
void ks_rules_forget(const struct ks_range *text);

#else

static inline void ks_rules_init(void) {}
static inline void ks_rules_forget(const struct ks_range *text) {}

#endif

#endif /* _KS_RULES_H */
