/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * What a raw register means under each type. The module filters and counts by
 * these rules and readers print by them, so they are part of the format.
 */
#ifndef _UAPI_KRETSTACK_VALUE_H
#define _UAPI_KRETSTACK_VALUE_H

#include "kretstack.h"
#include "kretstack_status.h"

#define KS_MAX_ERRNO	4095

/* An outcome is one of these, or an errno from 1 to KS_MAX_ERRNO. */
#define KS_OUTCOME_OK	0
#define KS_OUTCOME_NULL	(KS_MAX_ERRNO + 1)

/* Indexed by enum ks_type. */
#define KS_TYPE_NAMES \
	"auto", "void", "bool", "s8", "u8", "s16", "u16", "s32", "u32", \
	"s64", "u64", "ptr", "str", "ustr", "plain64", \
	"blk_status", "vm_fault", "verdict", "dm_map"

#define KS_TYPE_LAST	KS_TYPE_DM_MAP

/* Indexed by enum ks_state. */
#define KS_STATE_NAMES "armed", "disabled", "waiting", "gone", "failed"

enum ks_form {
	KS_FORM_NONE,
	KS_FORM_BOOL,
	KS_FORM_SIGNED,
	KS_FORM_UNSIGNED,
	KS_FORM_POINTER,
};

struct ks_value {
	__u64 bits;		/* sign- or zero-extended */
	enum ks_form form;
	__s32 outcome;
};

static inline int ks_is_errno(__s64 value)
{
	return value < 0 && value >= -KS_MAX_ERRNO;
}

static inline int ks_outcome_is_errno(__s32 outcome)
{
	return outcome != KS_OUTCOME_OK && outcome != KS_OUTCOME_NULL;
}

static inline struct ks_value ks_value_signed(__s64 value)
{
	return (struct ks_value){ (__u64)value, KS_FORM_SIGNED,
				  ks_is_errno(value) ? (__s32)-value : KS_OUTCOME_OK };
}

static inline struct ks_value ks_value_plain(__u64 bits, enum ks_form form)
{
	return (struct ks_value){ bits, form, KS_OUTCOME_OK };
}

static inline struct ks_value ks_value_auto(__u64 raw)
{
	if (ks_is_errno((__s64)raw))
		return ks_value_signed((__s64)raw);
	if (raw >> 32)
		return ks_value_plain(raw, KS_FORM_POINTER);
	if (ks_is_errno((__s32)raw))
		return ks_value_signed((__s32)raw);
	return ks_value_plain(raw, KS_FORM_UNSIGNED);
}

static inline struct ks_value ks_value_status(__u32 bits, __s32 outcome)
{
	return (struct ks_value){ bits, KS_FORM_UNSIGNED, outcome };
}

/* A function defines only as many bits of the register as its type has. */
static __always_inline struct ks_value ks_value_of(enum ks_type type, __u64 raw)
{
	switch (type) {
	case KS_TYPE_VOID:
		return ks_value_plain(0, KS_FORM_NONE);
	case KS_TYPE_BOOL:
		return ks_value_plain((__u8)raw != 0, KS_FORM_BOOL);
	case KS_TYPE_S8:
		return ks_value_signed((__s8)raw);
	case KS_TYPE_U8:
		return ks_value_plain((__u8)raw, KS_FORM_UNSIGNED);
	case KS_TYPE_S16:
		return ks_value_signed((__s16)raw);
	case KS_TYPE_U16:
		return ks_value_plain((__u16)raw, KS_FORM_UNSIGNED);
	case KS_TYPE_S32:
		return ks_value_signed((__s32)raw);
	case KS_TYPE_U32:
		return ks_value_plain((__u32)raw, KS_FORM_UNSIGNED);
	case KS_TYPE_S64:
		return ks_value_signed((__s64)raw);
	case KS_TYPE_U64:
		/* An unsigned long carries errors as IS_ERR_VALUE() reads them. */
		if (ks_is_errno((__s64)raw))
			return ks_value_signed((__s64)raw);
		return ks_value_plain(raw, KS_FORM_UNSIGNED);
	case KS_TYPE_PLAIN64:
		return ks_value_plain(raw, KS_FORM_UNSIGNED);
	case KS_TYPE_PTR:
	case KS_TYPE_STR:
	case KS_TYPE_USTR:
		if (ks_is_errno((__s64)raw))
			return ks_value_signed((__s64)raw);
		return (struct ks_value){ raw, KS_FORM_POINTER,
					  raw ? KS_OUTCOME_OK : KS_OUTCOME_NULL };
	case KS_TYPE_BLK_STATUS:
		return ks_value_status((__u8)raw, ks_blk_status_errno((__u8)raw));
	case KS_TYPE_VM_FAULT:
		return ks_value_status((__u32)raw, ks_vm_fault_errno((__u32)raw));
	case KS_TYPE_VERDICT:
		return ks_value_status((__u32)raw, ks_verdict_errno((__u32)raw));
	case KS_TYPE_DM_MAP:
		if ((__u32)raw == KS_DM_MAPIO_KILL)
			return ks_value_status(KS_DM_MAPIO_KILL, EIO);
		return ks_value_signed((__s32)raw);
	default:
		return ks_value_auto(raw);
	}
}

/* An unsigned argument near its maximum is a mask or a limit, and no errno. */
static inline struct ks_value ks_value_of_argument(enum ks_type type, __u64 raw)
{
	return ks_value_of(type == KS_TYPE_U64 ? KS_TYPE_PLAIN64 : type, raw);
}

static inline int ks_type_can_fail(enum ks_type type)
{
	return ks_value_of(type, ~0ULL).outcome != KS_OUTCOME_OK;
}

static inline int ks_type_is_status(enum ks_type type)
{
	return type >= KS_TYPE_BLK_STATUS && type <= KS_TYPE_DM_MAP;
}

static inline int ks_type_is_string(enum ks_type type)
{
	return type == KS_TYPE_STR || type == KS_TYPE_USTR;
}

#endif /* _UAPI_KRETSTACK_VALUE_H */
