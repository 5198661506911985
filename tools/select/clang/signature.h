/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Clang drops a static function's unused and constant arguments, which moves the others to
 * other registers, and a result that no caller uses. Unlike gcc it keeps the function's name,
 * and BTF keeps the prototype of the source. So that is believed only as far as it is proved.
 */
#ifndef KRETSTACK_SELECT_CLANG_SIGNATURE_H
#define KRETSTACK_SELECT_CLANG_SIGNATURE_H

#include "usage.h"

struct btf;
struct image;

/* For one object. The caller opens @object and sets the next two. */
struct signatures {
	struct object_code object;
	declare_fn declare;
	void *owner;
	struct usage *usage;		/* NULL until it is needed */
};

bool kernel_is_built_by_clang(void);
/* For a module of a kernel that gcc built, or for a kernel that is not running. */
bool btf_is_from_clang(const struct btf *btf);

/*
 * Takes from @prototype what cannot be proved. @image is the debug information, or NULL.
 * Returns false, and leaves it alone, if there is neither that nor code to read.
 */
bool signature_verify(struct signatures *signatures, const struct symbol *function,
		      struct image *image, struct prototype *prototype);
void signatures_free(struct signatures *signatures);

#endif
