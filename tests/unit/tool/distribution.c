// SPDX-License-Identifier: GPL-2.0
/* The names that remedies give, on each distribution. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "lib/distribution.h"
#include "lib/util.h"

#include <cmocka.h>

static void assert_gives(char *actual, const char *expected)
{
	assert_string_equal(actual, expected);
	free(actual);
}

static void packages_follow_the_release(void **state UNUSED)
{
	static const char *const rows[][3] = {
		{ "6.1.0-47-cloud-amd64", "linux-image-6.1.0-47-cloud-amd64-dbg",
		  "linux-headers-6.1.0-47-cloud-amd64" },
		{ "6.8.0-1008-aws", "linux-image-6.8.0-1008-aws-dbgsym", "linux-headers-6.8.0-1008-aws" },
		{ "5.14.0-427.el9.x86_64", "kernel-debuginfo-5.14.0-427.el9.x86_64",
		  "kernel-devel-5.14.0-427.el9.x86_64" },
		{ "6.11.4-301.fc41.x86_64+debug", "kernel-debug-debuginfo-6.11.4-301.fc41.x86_64",
		  "kernel-debug-devel-6.11.4-301.fc41.x86_64" },
		{ "6.12.0-1.el9uek.x86_64", "kernel-uek-debuginfo-6.12.0-1.el9uek.x86_64",
		  "kernel-uek-devel-6.12.0-1.el9uek.x86_64" },
		{ "6.12.0-1-default", "kernel-default-debuginfo", "kernel-default-devel" },
		{ "6.11.5-arch1-1", "the kernel's debug information", "linux-headers" },
		{ "6.13.0-rc2-00012-gabcdef", "the kernel's debug information", "the kernel's headers" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		assert_gives(debug_package(rows[i][0]), rows[i][1]);
		assert_gives(headers_package(rows[i][0]), rows[i][2]);
	}
}

static void the_version_is_that_of_the_source(void **state UNUSED)
{
	assert_gives(upstream_version("6.1.0-47-amd64", "#1 SMP Debian 6.1.170-1 (2026-04-30)", NULL),
		     "6.1.170");
	assert_gives(upstream_version("7.3-amd64", "#1 SMP Debian 7.3~rc2-1~exp1", NULL), "7.3.0");
	assert_gives(upstream_version("6.8.0-31-generic", "#31-Ubuntu SMP",
				      "Ubuntu 6.8.0-31.31-generic 6.8.1"), "6.8.1");
	assert_gives(upstream_version("6.11.4-301.fc41.x86_64", "#1 SMP", NULL), "6.11.4");
}

static void shell(const char *commands)
{
	assert_int_equal(system(commands), 0); /* NOLINT(cert-env33-c): they are constants. */
}

static void the_key_is_the_one_that_dkms_uses(void **state UNUSED)
{
	char root[] = "/tmp/kretstack-root-XXXXXX";

	assert_non_null(mkdtemp(root));
	setenv("TREE", root, 1);
	shell("cd $TREE; mkdir -p etc/dkms/framework.conf.d; echo ID=debian >etc/os-release;"
	      "echo '# mok_certificate=/unset' >etc/dkms/framework.conf");
	assert_gives(dkms_certificate(root, "6.8"), "/var/lib/dkms/mok.pub");
	shell("printf 'ID=linuxmint\\nID_LIKE=\"ubuntu debian\"\\n' >$TREE/etc/os-release");
	assert_gives(dkms_certificate(root, "6.8"), "/var/lib/shim-signed/mok/MOK.der");
	shell("echo 'mok_certificate=/first # mine' >>$TREE/etc/dkms/framework.conf");
	assert_gives(dkms_certificate(root, "6.8"), "/first");
	shell("echo 'mok_certificate=\"/k/${kernelver}.der\"' >$TREE/etc/dkms/framework.conf.d/a.conf");
	assert_gives(dkms_certificate(root, "6.8"), "/k/6.8.der");
	shell("rm -r $TREE");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(packages_follow_the_release),
		cmocka_unit_test(the_version_is_that_of_the_source),
		cmocka_unit_test(the_key_is_the_one_that_dkms_uses),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
