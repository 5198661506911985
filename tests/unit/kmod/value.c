// SPDX-License-Identifier: GPL-2.0
/* What a raw register means under each type. */

#include <linux/kernel.h>
#include <setjmp.h>
#include <stdint.h>
#include <uapi/kretstack_errno.h>

#include <cmocka.h>

static void registers(void **state)
{
	static const struct {
		u64 raw;
		u64 bits;
		const char *outcome;
		enum ks_type type;
		enum ks_form form;
	} cases[] = {
		{ 0xfffffff5, -11, "EAGAIN", KS_TYPE_AUTO, KS_FORM_SIGNED },
		{ -517, -517, "EPROBE_DEFER", KS_TYPE_AUTO, KS_FORM_SIGNED },
		{ 0, 0, "ok", KS_TYPE_AUTO, KS_FORM_UNSIGNED },
		{ 0xfffff000, 0xfffff000, "ok", KS_TYPE_AUTO, KS_FORM_UNSIGNED },
		{ 0xffff8880fffffff5, 0xffff8880fffffff5, "ok", KS_TYPE_AUTO, KS_FORM_POINTER },
		{ 0xdeadbeeffffffff5, -11, "EAGAIN", KS_TYPE_S32, KS_FORM_SIGNED },
		{ 0xfffffff5, 0xfffffff5, "ok", KS_TYPE_S64, KS_FORM_SIGNED },
		{ -4096, -4096, "ok", KS_TYPE_S64, KS_FORM_SIGNED },
		{ -11, 0xfffffff5, "ok", KS_TYPE_U32, KS_FORM_UNSIGNED },
		{ -22, -22, "EINVAL", KS_TYPE_U64, KS_FORM_SIGNED },
		{ -4096, -4096, "ok", KS_TYPE_U64, KS_FORM_UNSIGNED },
		{ 0xfffffff5, 0xfffffff5, "ok", KS_TYPE_U64, KS_FORM_UNSIGNED },
		{ -1, -1, "ok", KS_TYPE_PLAIN64, KS_FORM_UNSIGNED },
		{ 0x120a, 10, "EIO", KS_TYPE_BLK_STATUS, KS_FORM_UNSIGNED },
		{ 3, 3, "ENOSPC", KS_TYPE_BLK_STATUS, KS_FORM_UNSIGNED },
		{ 13, 13, "ok", KS_TYPE_BLK_STATUS, KS_FORM_UNSIGNED },
		{ 0x204, 0x204, "ok", KS_TYPE_VM_FAULT, KS_FORM_UNSIGNED },
		{ 0x2, 0x2, "EFAULT", KS_TYPE_VM_FAULT, KS_FORM_UNSIGNED },
		{ 0, 0, "EPERM", KS_TYPE_VERDICT, KS_FORM_UNSIGNED },
		{ 1, 1, "ok", KS_TYPE_VERDICT, KS_FORM_UNSIGNED },
		{ 2, 2, "ok", KS_TYPE_VERDICT, KS_FORM_UNSIGNED },
		{ 0x6f0000, 0x6f0000, "ECONNREFUSED", KS_TYPE_VERDICT, KS_FORM_UNSIGNED },
		{ 0x70003, 0x70003, "ok", KS_TYPE_VERDICT, KS_FORM_UNSIGNED },
		{ 4, 4, "EIO", KS_TYPE_DM_MAP, KS_FORM_UNSIGNED },
		{ 1, 1, "ok", KS_TYPE_DM_MAP, KS_FORM_SIGNED },
		{ 0x12fe, -2, "ENOENT", KS_TYPE_S8, KS_FORM_SIGNED },
		{ 0xff00, 0, "ok", KS_TYPE_BOOL, KS_FORM_BOOL },
		{ -2, 0, "ok", KS_TYPE_VOID, KS_FORM_NONE },
		{ 0, 0, "NULL", KS_TYPE_PTR, KS_FORM_POINTER },
		{ -12, -12, "ENOMEM", KS_TYPE_PTR, KS_FORM_SIGNED },
		{ 0xfffffff4, 0xfffffff4, "ok", KS_TYPE_PTR, KS_FORM_POINTER },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ks_value value = ks_value_of(cases[i].type, cases[i].raw);

		assert_int_equal(value.bits, cases[i].bits);
		assert_int_equal(value.form, cases[i].form);
		assert_string_equal(ks_outcome_name(value.outcome), cases[i].outcome);
	}
	assert_int_equal(ks_value_of_argument(KS_TYPE_U64, -22).form, KS_FORM_UNSIGNED);
	assert_null(ks_outcome_name(KS_MAX_ERRNO));
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(registers) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
