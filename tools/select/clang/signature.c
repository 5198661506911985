// SPDX-License-Identifier: GPL-2.0
#include <bpf/btf.h>
#include <stdlib.h>
#include <string.h>

#include "lib/system.h"
#include "locations.h"
#include "select/pattern.h"
#include "select/prototype.h"
#include "signature.h"

bool kernel_is_built_by_clang(void)
{
	char *version = read_line("/proc/version");
	bool found = version && strstr(version, "clang version");

	free(version);
	return found;
}

/* gcc spells this type "long unsigned int", so a module cannot share the kernel's. */
bool btf_is_from_clang(const struct btf *btf)
{
	const struct btf *base = btf__base_btf(btf);

	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (btf_is_int(type) && !strcmp(btf_name(btf, type->name_off), "unsigned long"))
			return true;
	}
	return false;
}

/* Had any been dropped, the register of the last would hold nothing to read. */
static bool reads_last_argument(struct usage *usage, const struct symbol *function,
				const struct prototype *prototype)
{
	return usage && !prototype->more_args && prototype->nr_args &&
	       usage_reads_argument(usage, function, prototype->nr_args - 1);
}

static void keep_arguments(struct prototype *prototype, unsigned int count)
{
	if (count >= prototype->nr_args)
		return;
	if (count <= prototype_hidden_args(prototype))
		count = 0;
	while (prototype->nr_args > count) {
		struct parameter *arg = &prototype->args[--prototype->nr_args];

		parameter_free(arg);
		*arg = (struct parameter){};
	}
	prototype->more_args = true;
	prototype->args_unknown = "Clang may have dropped some and moved the others";
}

bool signature_verify(struct signatures *signatures, const struct symbol *function,
		      struct image *image, struct prototype *prototype)
{
	struct locations locations = {};
	struct usage *usage;
	bool has_dwarf;

	if (!function->local && !is_promoted(function->name))
		return true;
	if (!signatures->usage && object_read_code(&signatures->object))
		signatures->usage = usage_open(&signatures->object, signatures->declare,
					       signatures->owner);
	usage = signatures->usage;
	/* Of several names for one address, the code knows a function by one. */
	if (usage)
		function = object_symbol_at(&signatures->object, function->address);
	if (usage && usage_is_exposed(usage, function))
		return true;

	has_dwarf = image && locations_find(image, function->name, prototype_hidden_args(prototype),
					    &locations);
	if (!usage && !has_dwarf)
		return false;

	/* With -O3 or LTO, what a pointer leads to can take its place. Only DWARF shows that. */
	if (locations.some_absent || !reads_last_argument(usage, function, prototype))
		keep_arguments(prototype, locations.in_place);
	if (prototype->ret.type != KS_TYPE_VOID && !locations.unchanged &&
	    !(usage && usage_returns_result(usage, function))) {
		prototype->ret.type = KS_TYPE_VOID;
		prototype->ret_unknown = "no caller is seen to use it, so Clang may have dropped it";
	}
	return true;
}

void signatures_free(struct signatures *signatures)
{
	usage_close(signatures->usage);
	object_close(&signatures->object);
}
