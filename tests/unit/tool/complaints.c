// SPDX-License-Identifier: GPL-2.0
/* What "fail" makes of the kernel's log, and of the names of functions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#undef fail

#include "answer/fail/complaints.h"
#include "answer/fail/fallible.h"

static struct findings read_log(const char *log)
{
	struct findings findings = {};
	struct complaints complaints = { .module = "mine", .findings = &findings };
	char *copy = xstrdup(log), *rest = copy;

	while (rest)
		complaints_take_line(&complaints, strsep(&rest, "\n"));
	complaints_end(&complaints);
	free(copy);
	return findings;
}

#define WARNING(task, address) \
	"------------[ cut here ]------------\nno area at " address "\n" \
	"WARNING: CPU: 1 PID: " task " at mm/vmalloc.c:3369 vfree+0x1c/0x2e0\nCall Trace:\n" \
	" ? mine_guess+0x1/0x20 [mine]\n other+0x5/0x20 [mined]\n mine_exit+0x2a/0x60 [mine]\n" \
	"---[ end trace 0000000000000000 ]---\n"

static void one_warning_is_one_finding(void **state UNUSED)
{
	struct findings findings = read_log("mine: cannot allocate: -12\n" WARNING("7", "ffff1") WARNING("812", "ffff2"));

	assert_int_equal(findings.count, 1);
	assert_int_equal(findings.items[0].kind, FINDING_WARNING);
	assert_string_equal(findings.items[0].text,
			    "no area at ffff1: WARNING at mm/vmalloc.c:3369 vfree+0x1c/0x2e0, under mine_exit+0x2a");
	findings_free(&findings);
}

static void an_oops_is_a_crash(void **state UNUSED)
{
	struct findings findings = read_log("BUG: kernel NULL pointer dereference, address: 0000000000000008\n"
					    "#PF: supervisor write access in kernel mode\n"
					    "Oops: Oops: 0002 [#1] PREEMPT SMP NOPTI\n"
					    "RIP: 0010:mine_probe+0x4c/0x90 [mine]\n---[ end trace 0 ]---\n"
					    "general protection fault, maybe for address 0x10: 0000 [#2] SMP\n");

	assert_int_equal(findings.count, 2);
	assert_int_equal(findings.items[0].kind, FINDING_CRASH);
	assert_string_equal(findings.items[0].text,
			    "BUG: kernel NULL pointer dereference, address: 0000000000000008, under mine_probe+0x4c");
	assert_int_equal(findings.items[1].kind, FINDING_CRASH);
	findings_free(&findings);
}

static void the_table_goes_by_whole_names(void **state UNUSED)
{
	assert_int_equal(fallible_named("__kmalloc_cache_noprof")->gives, GIVES_NULL);
	assert_null(fallible_named("kmalloc_size_roundup"));
	assert_null(fallible_named("request_firmware"));
	assert_int_equal(fallible_named("register_reboot_notifier")->gives, GIVES_NOTHING);
	assert_true(fallible_is_undone_by(fallible_named("register_reboot_notifier"), "unregister_reboot_notifier"));
	assert_null(fallible_named("unregister_netdev")->undone_by);
	assert_null(fallible_named("devm_led_classdev_register_ext")->undone_by);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_warning_is_one_finding),
		cmocka_unit_test(an_oops_is_a_crash),
		cmocka_unit_test(the_table_goes_by_whole_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
