// SPDX-License-Identifier: GPL-2.0
/* The origin of an error in a sketched tree: by values alone, and with the callers' code. */
#include "analysis/cause.h"
#include "functions.h"

static void add_word(char *text, size_t size, const char *word, const struct node *node)
{
	if (node)
		snprintf(text + strlen(text), size - strlen(text), "%s%s", word, node->probe->function);
}

static void check(struct sketch *sketch, struct analysis *analysis, const char *text, const char *expected)
{
	struct tree *tree = sketch_tree(sketch, text);
	struct cause cause = cause_find(analysis, tree, tree_root(tree));
	char found[256] = "";

	add_word(found, sizeof(found), "", cause.origin);
	add_word(found, sizeof(found), " because ", cause.reason);
	add_word(found, sizeof(found), " after ", cause.after);
	add_word(found, sizeof(found), " read by ", cause.reader);
	for (size_t i = 0; i < cause.nr_alternatives; i++)
		add_word(found, sizeof(found), " or ", cause.alternatives[i].origin);
	assert_string_equal(found, expected);
	tree_release(tree);
	analysis_free(analysis);
	sketch_free(sketch);
}

static void by_values(const char *text, const char *expected)
{
	check(&(struct sketch){}, &(struct analysis){}, text, expected);
}

static void test_passed_up(void **state UNUSED)
{
	by_values("entry=-5{a=0 b=-5{c=-2 d=-5} free_it=0 unlock=void}", "d");
	by_values("entry=-5{a=-5 ^b=-5}", "b");
	by_values("entry=-5{a=-5 !tick=void{b=-5}}", "a");
}

static void test_doubts(void **state UNUSED)
{
	by_values("entry=-5{a=-5 b=-5}", "b or a");
	by_values("entry=-5{a=-5 undo=-5}", "a or undo");
	by_values("entry=-22{optional=-22 work=0}", "optional or entry");
	by_values("entry=-1{capable=false{hook=-1}}", "entry because capable or hook");
}

static void test_reasons(void **state UNUSED)
{
	by_values("entry=-12{allocate=NULL undo=0}", "entry because allocate");
	by_values("entry=-19{look=-2 log=3{'no device'}}", "entry because look");
	by_values("entry=-13{look=NULL}", "entry");
	by_values("entry=-34{optional=-2 work=0}", "entry");
}

static void test_handed(void **state UNUSED)
{
	by_values("entry=-22{get=-22 ^report(-22)=-22}", "get");
	by_values("entry=-22{start=ptr{check=-22} end=-22{done(-22)=-22}}", "check read by end or end");
	by_values("entry=-13{set(-3)=-13}", "set");
	by_values("entry=-1{map(-1)=-1}", "map");
}

#ifdef __x86_64__
FUNCTION(leaf, "mov $-22, %eax; ret");
FUNCTION(other, "mov $-22, %eax; ret");
FUNCTION(echo, "mov %edi, %eax; ret");
FUNCTION(passes, "push %rbx; call leaf; mov %eax, %ebx; test %eax, %eax; je 2f; call other;"
		 "2: mov %ebx, %eax; pop %rbx; ret");
FUNCTION(spills, "sub $16, %rsp; call leaf; mov %eax, 4(%rsp); call other; movslq 4(%rsp), %rax;"
		 "add $16, %rsp; ret");
FUNCTION(ignores, "call leaf; cmpl $0, (%rbx); mov $-22, %eax; mov $0, %edx; cmovne %edx, %eax; ret");
FUNCTION(tests, "push %rbx; mov $-22, %ebx; call leaf; test %al, %al; je 2f; xor %ebx, %ebx;"
		"2: call other; mov %ebx, %eax; pop %rbx; ret");
FUNCTION(looks, "call leaf; test %rax, %rax; jne 2f; cmpl $0, (%rbx); je 2f; call other;"
		"mov $-22, %eax; ret; 2: xor %eax, %eax; ret");
FUNCTION(changes, "call leaf; test %eax, %eax; je 2f; mov $-19, %eax; 2: ret");
FUNCTION(goes_on, "call leaf; test %eax, %eax; jne 2f; mov $-19, %eax; 2: ret");
FUNCTION(tidies, "call leaf; test %eax, %eax; jne 2f; ret; 2: call other; mov $-19, %eax; ret");
FUNCTION(either, "call leaf; cmpl $0, (%rbx); je 2f; mov $-22, %eax; 2: ret");
FUNCTION(compares, "call leaf; cmp $-22, %eax; jne 2f; mov $-22, %eax; ret; 2: xor %eax, %eax; ret");
FUNCTION(reports, "call leaf; mov %eax, %edi; jmp echo");
FUNCTION(invents, "call leaf; mov $-22, %edi; jmp echo");
FUNCTION(stores, "call leaf; mov %eax, (%rbx); xor %eax, %eax; ret");
FUNCTION(drops, "call leaf; xor %eax, %eax; ret");
FUNCTION(falls_back, "call passes; test %eax, %eax; je 2f; call other; 2: ret");
FUNCTION(goes_past, "call passes; call other; ret");
FUNCTION(loads, "call stores; call drops; mov (%rbx), %eax; ret");

static void by_code(const char *text, const char *expected)
{
	struct analysis analysis = functions_analysis();

	check(&(struct sketch){ .address_of = functions_address }, &analysis, text, expected);
}

static void test_code_passes_up(void **state UNUSED)
{
	by_code("passes=-22{leaf@1=-22 other@2=-22}", "leaf");
	by_code("spills=-22{leaf@1=-22 other@2=-22}", "leaf");
	by_code("compares=-22{leaf@1=-22}", "leaf");
	by_code("either=-22{leaf@1=-22}", "leaf or either");
}

static void test_code_makes_its_own(void **state UNUSED)
{
	by_code("ignores=-22{leaf@1=-22}", "ignores");
	by_code("tests=-22{leaf@1=false other@2=-22}", "tests because leaf");
	by_code("changes=-19{leaf@1=-2}", "changes because leaf");
	by_code("goes_on=-19{leaf@1=0}", "goes_on because leaf");
	by_code("tidies=-19{leaf@1=-2 other@2=0}", "tidies because leaf");
	by_code("looks=-22{leaf@1=NULL other@2=0}", "looks");
}

static void test_code_hands_on(void **state UNUSED)
{
	by_code("reports=-22{leaf@1=-22 ^echo(-22)=-22}", "leaf");
	by_code("invents=-22{leaf@1=-22 ^echo(-22)=-22}", "invents");
	by_code("loads=-22{stores@1=0{leaf@1=-22} drops@2=0{other@1=-22}}", "leaf read by loads");
}

/* A fallback that refuses at once is not the cause, but a call that came anyway is. */
static void test_code_falls_back(void **state UNUSED)
{
	by_code("falls_back=-22{passes@1=-22{leaf@1=-22 other@2=0} other@2=-22}", "leaf");
	by_code("goes_past=-22{passes@1=-22{leaf@1=-22 other@2=0} other@2=-22}", "other");
}
#endif

int main(void)
{
	const struct CMUnitTest all[] = {
		cmocka_unit_test(test_passed_up),
		cmocka_unit_test(test_doubts),
		cmocka_unit_test(test_reasons),
		cmocka_unit_test(test_handed),
#ifdef __x86_64__
		cmocka_unit_test(test_code_passes_up),
		cmocka_unit_test(test_code_makes_its_own),
		cmocka_unit_test(test_code_hands_on),
		cmocka_unit_test(test_code_falls_back),
#endif
	};

	return cmocka_run_group_tests(all, NULL, NULL);
}
