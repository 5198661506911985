// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>

#include "c_type.h"
#include "expr/members.h"
#include "lib/util.h"
#include "select/prototype.h"

#define CAPABILITY(name) \
	[CAP_##name] = "CAP_" #name

static const char *const capabilities[] = {
	CAPABILITY(CHOWN), CAPABILITY(DAC_OVERRIDE), CAPABILITY(DAC_READ_SEARCH),
	CAPABILITY(FOWNER), CAPABILITY(FSETID), CAPABILITY(KILL), CAPABILITY(SETGID),
	CAPABILITY(SETUID), CAPABILITY(SETPCAP), CAPABILITY(LINUX_IMMUTABLE),
	CAPABILITY(NET_BIND_SERVICE), CAPABILITY(NET_BROADCAST), CAPABILITY(NET_ADMIN),
	CAPABILITY(NET_RAW), CAPABILITY(IPC_LOCK), CAPABILITY(IPC_OWNER), CAPABILITY(SYS_MODULE),
	CAPABILITY(SYS_RAWIO), CAPABILITY(SYS_CHROOT), CAPABILITY(SYS_PTRACE),
	CAPABILITY(SYS_PACCT), CAPABILITY(SYS_ADMIN), CAPABILITY(SYS_BOOT), CAPABILITY(SYS_NICE),
	CAPABILITY(SYS_RESOURCE), CAPABILITY(SYS_TIME), CAPABILITY(SYS_TTY_CONFIG),
	CAPABILITY(MKNOD), CAPABILITY(LEASE), CAPABILITY(AUDIT_WRITE), CAPABILITY(AUDIT_CONTROL),
	CAPABILITY(SETFCAP), CAPABILITY(MAC_OVERRIDE), CAPABILITY(MAC_ADMIN), CAPABILITY(SYSLOG),
	CAPABILITY(WAKE_ALARM), CAPABILITY(BLOCK_SUSPEND), CAPABILITY(AUDIT_READ),
	CAPABILITY(PERFMON), CAPABILITY(BPF), CAPABILITY(CHECKPOINT_RESTORE),
};

static const struct c_type saved_types[KS_TYPE_LAST + 1] = {
	[KS_TYPE_BOOL]	  = { .kind = C_BOOL,	  .size = 1 },
	[KS_TYPE_S8]	  = { .kind = C_SIGNED,	  .size = 1 },
	[KS_TYPE_U8]	  = { .kind = C_UNSIGNED, .size = 1 },
	[KS_TYPE_S16]	  = { .kind = C_SIGNED,	  .size = 2 },
	[KS_TYPE_U16]	  = { .kind = C_UNSIGNED, .size = 2 },
	[KS_TYPE_S32]	  = { .kind = C_SIGNED,	  .size = 4 },
	[KS_TYPE_U32]	  = { .kind = C_UNSIGNED, .size = 4 },
	[KS_TYPE_S64]	  = { .kind = C_SIGNED,	  .size = 8 },
	[KS_TYPE_U64]	  = { .kind = C_UNSIGNED, .size = 8 },
	[KS_TYPE_PLAIN64] = { .kind = C_UNSIGNED, .size = 8 },
	[KS_TYPE_PTR]	  = { .kind = C_POINTER,  .size = 8 },
	[KS_TYPE_STR]	  = { .kind = C_POINTER,  .size = 8 },
	[KS_TYPE_USTR]	  = { .kind = C_POINTER,  .size = 8 },
	[KS_TYPE_BLK_STATUS] = { .kind = C_UNSIGNED, .size = 1 },
	[KS_TYPE_VM_FAULT] = { .kind = C_UNSIGNED, .size = 4 },
	[KS_TYPE_VERDICT] = { .kind = C_UNSIGNED, .size = 4 },
	[KS_TYPE_DM_MAP]  = { .kind = C_SIGNED,	  .size = 4 },
};

static enum notation notation_of(const struct parameter *parameter)
{
	if (parameter->declared && !strcmp(parameter->declared, "umode_t"))
		return NOTATION_MODE;
	return parameter->aggregate ? NOTATION_MASK : NOTATION_PLAIN;
}

struct c_type c_type_of_saved(enum ks_type saved, const struct parameter *parameter)
{
	struct c_type type = saved_types[saved <= KS_TYPE_LAST ? saved : KS_TYPE_AUTO];

	if (parameter) {
		type.notation = notation_of(parameter);
		type.parameter = parameter;
	}
	return type;
}

struct c_type c_type_of_btf(struct btf_ref ref)
{
	struct parameter parameter = {};
	const struct btf_type *plain;
	struct c_type type = {};

	if (!ref.id)
		return type;
	plain = btf_underlying(ref.btf, ref.id);
	if (!btf_is_array(plain) && parameter_describe(&parameter, ref.btf, ref.id)) {
		parameter.declared = btf_declare(ref.btf, ref.id);
		type = saved_types[parameter.type];
		type.notation = notation_of(&parameter);
	}
	if (btf_is_ptr(plain))
		type.target = (struct btf_ref){ ref.btf, plain->type };
	else if (btf_is_any_enum(plain))
		type.target = ref;
	parameter_free(&parameter);
	return type;
}

struct btf_ref c_type_pointee(const struct c_type *type)
{
	struct btf_ref target = type->target;
	const struct btf_type *plain;
	const char *name;

	if (type->kind != C_POINTER || !target.id)
		return (struct btf_ref){};
	plain = btf_underlying(target.btf, target.id);
	name = btf_name(target.btf, plain->name_off);
	if (btf_is_fwd(plain))
		target.id = composite_find(target.btf, name, strlen(name));
	else if (btf_is_void(plain) || btf_is_func_proto(plain))
		target.id = 0;
	return target;
}

char *composite_name(struct btf_ref type)
{
	const struct btf_type *plain = type.id ? btf_underlying(type.btf, type.id) : NULL;

	if (!plain || !btf_is_composite(plain) || !plain->name_off)
		return NULL;
	return xasprintf("%s %s", btf_is_union(plain) ? "union" : "struct",
			 btf_name(type.btf, plain->name_off));
}

const char *integer_name(unsigned int size, bool is_signed)
{
	switch (size) {
	case 1:
		return is_signed ? "s8" : "u8";
	case 2:
		return is_signed ? "s16" : "u16";
	case 4:
		return is_signed ? "int" : "u32";
	default:
		return is_signed ? "long" : "u64";
	}
}

char *c_type_constant(const struct c_type *type, uint64_t bits)
{
	const struct parameter *parameter = type->parameter;
	struct parameter described = {};
	const char *name = NULL;
	char *copy;

	if (type->kind != C_POINTER && type->target.id) {
		parameter_describe(&described, type->target.btf, type->target.id);
		parameter = &described;
	}
	if (type->notation == NOTATION_CAPABILITY && bits < ARRAY_SIZE(capabilities))
		name = capabilities[bits];
	else if (parameter && ks_value_of(parameter->type, bits).bits == bits)
		name = enumerator_name(parameter, parameter->type, bits);
	copy = name && *name ? xstrdup(name) : NULL;
	parameter_free(&described);
	return copy;
}
