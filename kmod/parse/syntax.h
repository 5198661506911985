/* SPDX-License-Identifier: GPL-2.0 */
/* Errnos, types and specs as people write them. The tool is built with this file too. */
#ifndef _KS_SYNTAX_H
#define _KS_SYNTAX_H

#include <linux/types.h>

#include "lib/error.h"

/* The module name that means the kernel proper. */
#define KS_VMLINUX	"vmlinux"

#define KS_MODULE_LEN	64
#define KS_FUNCTION_LEN	512
#define KS_SPEC_LEN	(KS_MODULE_LEN + KS_FUNCTION_LEN + 20)

/* [MODULE:]FUNCTION[@ADDRESS] */
struct ks_spec_name {
	char text[KS_SPEC_LEN];		/* as it was written */
	char module[KS_MODULE_LEN];
	char function[KS_FUNCTION_LEN];
	__u64 address;
	bool glob;
};

static inline bool ks_is_glob(const char *text)
{
	while (*text && *text != '*' && *text != '?' && *text != '[')
		text++;
	return *text;
}

__u32 ks_failure_parse(const char *text);
int ks_type_parse(const char *text);
int ks_module_name_parse(char *module, const char *text, struct ks_error *err);
int ks_pattern_parse(struct ks_spec_name *name, const char *text, struct ks_error *err);

#endif /* _KS_SYNTAX_H */
