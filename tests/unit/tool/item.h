/* SPDX-License-Identifier: GPL-2.0 */
/* BTF for int visit(struct item *it, int id, struct net_device *dev), whose offsets are known. */
#ifndef KRETSTACK_TEST_ITEM_H
#define KRETSTACK_TEST_ITEM_H

#include <bpf/btf.h>

#include "expr/condition.h"
#include "select/prototype.h"

enum {
	INT = 1, CHAR, U16, BE16, STRING, STATE, SIZES, NAME, USER_INT, USER_POINTER, INNER, ITEM,
	ITEM_POINTER, DEVICE, DEVICE_POINTER, DECLARATION, VISIT,
};

static void add_item(struct btf *btf)
{
	btf__add_union(btf, NULL, 8);
	btf__add_field(btf, "sizes", SIZES, 0, 0);
	btf__add_struct(btf, "item", 48);
	btf__add_field(btf, "state", STATE, 0, 0);
	btf__add_field(btf, "port", BE16, 32, 0);
	btf__add_field(btf, "low", INT, 54, 5);
	btf__add_field(btf, "name", STRING, 64, 0);
	btf__add_field(btf, NULL, INNER, 128, 0);
	btf__add_field(btf, "next", ITEM_POINTER, 192, 0);
	btf__add_field(btf, "user", USER_POINTER, 256, 0);
	btf__add_ptr(btf, ITEM);
}

static struct scope visit_scope(void)
{
	static struct map known, composites;
	static const struct strings none;
	struct btf *btf = btf__new_empty();

	btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	btf__add_int(btf, "char", 1, 0);
	btf__add_int(btf, "short unsigned int", 2, 0);
	btf__add_typedef(btf, "__be16", U16);
	btf__add_ptr(btf, CHAR);
	btf__add_enum(btf, "state", 4);
	btf__add_enum_value(btf, "BUSY", 7);
	btf__add_array(btf, INT, U16, 3);
	btf__add_array(btf, INT, CHAR, 16);
	btf__add_type_tag(btf, "user", INT);
	btf__add_ptr(btf, USER_INT);
	add_item(btf);
	btf__add_struct(btf, "net_device", 32);
	btf__add_field(btf, "name", NAME, 128, 0);
	btf__add_ptr(btf, DEVICE);
	btf__add_func_proto(btf, INT);
	btf__add_func_param(btf, "it", ITEM_POINTER);
	btf__add_func_param(btf, "id", INT);
	btf__add_func_param(btf, "dev", DEVICE_POINTER);
	btf__add_func(btf, "visit", BTF_FUNC_GLOBAL, DECLARATION);
	return (struct scope){ "visit", prototype_from_btf(btf, &known, VISIT), btf, &composites,
			       btf__type_by_id(btf, DECLARATION), &none, false };
}

#endif
