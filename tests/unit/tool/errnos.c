// SPDX-License-Identifier: GPL-2.0
/* Which negative results in a sketched tree are errnos: by the code, and by values alone. */
#include "analysis/errnos.h"
#include "functions.h"

/* @expected names the calls whose results are errnos. */
static void check(struct sketch *sketch, struct analysis *analysis, const char *text, const char *expected)
{
	struct tree *tree = sketch_tree(sketch, text);
	char found[256] = "", *end = found;

	mark_plain_numbers(analysis, tree);
	for (const struct node *node = tree->nodes + 1; node < node_end(tree->nodes); node++)
		if (node_value(node).outcome)
			end += sprintf(end, "%s%s", end == found ? "" : " ", node->probe->function);
	assert_string_equal(found, expected);
	tree_release(tree);
	analysis_free(analysis);
	sketch_free(sketch);
}

static void by_values(const char *text, const char *expected)
{
	check(&(struct sketch){}, &(struct analysis){}, text, expected);
}

static void test_without_code(void **state UNUSED)
{
	by_values("entry=0{node=-1 look=-2}", "look");
	by_values("entry=-1{check=-1}", "check");
	by_values("entry=0{request=-1{capable=false{hooks=-1{hook=-1}}}}", "request hooks hook");
	by_values("entry=0{order=-2 order=7 order=-13 order=-5 read=9 read=-11}", "read");
}

#ifdef __x86_64__
/* What is called. */
FUNCTION(none, "mov $-1, %eax; ret");
FUNCTION(differs, "mov %edi, %eax; sub %esi, %eax; ret");
FUNCTION(loads, "mov (%rdi), %eax; ret");
FUNCTION(refuses, "mov $-1, %eax; test %edi, %edi; mov $-22, %edx; cmove %edx, %eax; ret");
FUNCTION(masks, "cmp $1, %edi; sbb %eax, %eax; and $-16, %eax; ret");
FUNCTION(aligns, "mov (%rdi), %eax; and $-16, %eax; ret");
FUNCTION(wraps, "call refuses; ret");
/* What calls. The calls go to "none", and a sketch says which function ran there. */
FUNCTION(ignores, "call none; xor %eax, %eax; ret");
FUNCTION(signs, "call none; test %eax, %eax; js 2f; incl (%rbx); 2: xor %eax, %eax; ret");
FUNCTION(zeroes, "call none; test %eax, %eax; sete %al; movzbl %al, %eax; ret");
FUNCTION(misses, "call none; cmp $-1, %eax; jne 2f; mov $-28, %eax; 2: ret");
FUNCTION(hands, "call none; mov %eax, %edi; call loads; mov $-1, %eax; ret");
FUNCTION(adds, "call none; add %eax, (%rbx); xor %eax, %eax; ret");
FUNCTION(keeps, "call none; mov %eax, (%rbx); xor %eax, %eax; ret");
FUNCTION(reads, "call keeps; mov (%rbx), %eax; ret");
FUNCTION(retries, "call none; cmp $-11, %eax; sete %al; movzbl %al, %eax; ret");
FUNCTION(is_err, "call none; cmp $-4096, %rax; seta %al; movzbl %al, %eax; ret");
FUNCTION(logs, "call none; test %eax, %eax; je 2f; mov %eax, %esi; call loads; 2: xor %eax, %eax; ret");
FUNCTION(relays, "call none; test %eax, %eax; jne 2f; mov (%rbx), %eax; 2: ret");
FUNCTION(checks, "mov $-19, %eax; test %edi, %edi; je 2f; call none; 2: ret");
FUNCTION(entry, "call none; xor %eax, %eax; ret");

static void by_code(const char *text, const char *expected)
{
	struct analysis analysis = functions_analysis();

	check(&(struct sketch){ .address_of = functions_address }, &analysis, text, expected);
}

static void test_numbers(void **state UNUSED)
{
	by_code("signs=0{none@1=-1}", "");
	by_code("zeroes=0{none@1=-1}", "");
	by_code("signs=0{differs@1=-13}", "");
	by_code("zeroes=0{differs@1=-13}", "");
	by_code("keeps=0{loads@1=-20}", "");
	by_code("ignores=0{aligns@1=-16}", "");
	by_code("adds=0{refuses@1=-22}", "");
	by_code("signs=0{relays@1=-13{differs@1=-13}}", "");
}

/* An errno nearby does not make one of a number, even if it is the same. */
static void test_numbers_in_failures(void **state UNUSED)
{
	by_code("misses=-28{none@1=-1}", "");
	by_code("hands=-1{none@1=-1 loads@2=0}", "");
	by_code("checks=-2{signs@1=0{differs@1=-2}}", "");
}

static void test_made_as_errno(void **state UNUSED)
{
	by_code("ignores=0{refuses@1=-22}", "refuses");
	by_code("ignores=0{refuses@1=-1}", "refuses");
	by_code("ignores=0{masks@1=-16}", "masks");
	by_code("signs=0{wraps@1=-1}", "wraps");
	by_code("ignores=0{relays@1=-22{refuses@1=-22}}", "relays refuses");
}

static void test_used_as_errno(void **state UNUSED)
{
	by_code("retries=0{none@1=-1}", "none");
	by_code("is_err=1{loads@1=-5}", "loads");
	by_code("logs=0{none@1=-1 loads@2=0}", "none");
	by_code("zeroes=0{relays@1=-1{none@1=-1}}", "relays none");
	by_code("entry=0{checks@1=-1{none@1=-1}}", "checks none");
	by_code("retries=0{reads@1=-1{keeps@1=0{none@1=-1}}}", "reads none");
}
#endif

int main(void)
{
	const struct CMUnitTest all[] = {
		cmocka_unit_test(test_without_code),
#ifdef __x86_64__
		cmocka_unit_test(test_numbers),
		cmocka_unit_test(test_numbers_in_failures),
		cmocka_unit_test(test_made_as_errno),
		cmocka_unit_test(test_used_as_errno),
#endif
	};

	return cmocka_run_group_tests(all, NULL, NULL);
}
