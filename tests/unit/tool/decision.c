// SPDX-License-Identifier: GPL-2.0
/* The tests that decided, in functions whose right answers are known by their construction. */
#include "analysis/decision.h"
#include "functions.h"

#ifdef __x86_64__
static void print_side(FILE *file, const struct term *side, unsigned int size)
{
	if (side->known >= size)
		fprintf(file, "%lld", (long long)extend_sign(side->bits, size));
	else
		putc('?', file);
}

/* A jump goes by its number in the function. */
static void print_test(FILE *file, struct analysis *analysis, const struct decision *decision,
		       const struct test *test)
{
	static const char *const kinds[] = { "j", "select", "call", "load", "always" };
	static const char *const relations[] = { "", "", "<", ">=", "==", "!=", "<=", ">",
						 "", "", "", "", "<", ">=", "<=", ">" };
	uint64_t at = test->inside ? test->inside->function : decision->call->stack->frames->address;
	unsigned int jumps = 0;

	for (; at <= test->address; at = next_address(code_at(&analysis->code, at)))
		jumps += code_at(&analysis->code, at)->operation == OP_JUMP_IF;
	fputs(kinds[test->kind], file);
	if (test->kind == TEST_JUMP)
		fprintf(file, "%u", jumps);
	if (!test->condition)
		return;
	putc(':', file);
	print_side(file, test->condition->left, test->condition->number);
	fputs(relations[test->condition->relation], file);
	print_side(file, test->condition->right, test->condition->number);
	fputs(test->ends_switch ? " default" : "", file);
}

static void print_decision(FILE *file, struct analysis *analysis, const struct decision *decision)
{
	fputs(decision->lost ? "lost" : "", file);
	for (size_t i = 0; i < decision->nr_candidates; i++) {
		for (size_t at = 0; at < decision->candidates[i].count; at++) {
			const struct test *test = &decision->candidates[i].tests[at];

			if (at || i)
				fputs(at ? " & " : " | ", file);
			print_test(file, analysis, decision, test);
			if (!test->callee)
				continue;
			fputs(" {", file);
			print_decision(file, analysis, test->callee);
			putc('}', file);
		}
	}
}

static void check_with(struct analysis settings, const char *text, const char *expected)
{
	struct sketch sketch = { .address_of = functions_address, .hits_of = functions_hits };
	struct analysis analysis = functions_analysis();
	struct tree *tree = sketch_tree(&sketch, text);
	struct decision *decision;
	char found[256] = "";
	FILE *file = fmemopen(found, sizeof(found), "w");

	analysis.some_probed = settings.some_probed;
	analysis.has_warned = settings.has_warned;
	decision = decision_of(&analysis, tree_root(tree));
	print_decision(file, &analysis, decision);
	fclose(file);
	assert_string_equal(found, expected);
	decision_free(decision);
	tree_release(tree);
	analysis_free(&analysis);
	sketch_free(&sketch);
}

static void check(const char *text, const char *expected)
{
	check_with((struct analysis){}, text, expected);
}

#define OK	"xor %eax, %eax; ret;"
#define FAIL	"mov $-22, %eax; ret;"

FUNCTION(work, OK);
FUNCTION(range, "test %edi, %edi; js 2f; cmp $127, %edi; jg 2f;" OK "2:" FAIL);
FUNCTION(fields, "cmpl $5, (%rsi); je 2f; cmp %edi, 4(%rsi); ja 2f;" OK "2:" FAIL);
FUNCTION(passes_on, "mov (%rsi), %ebx; mov %ebx, %edi; call work; cmp $9, %ebx; jg 2f;"
		    "cmp $3, %ebx; jl 2f;" OK "2:" FAIL);

static void test_one_run(void **state UNUSED)
{
	check("range(-1)=-22", "j1:-1<0");
	check("range(1000)=-22", "j2:1000>127");
	check("range=-22", "j1:?<0 | j2:?>127");
	check("fields(3)=-22", "j1:?==5 | j2:?>3");
	/* What a callee was given is known of the caller's variable too. */
	check("passes_on=-22{work@1(2)=0}", "j2:2<3");
	/* The task was preempted as the callee returned. */
	check("passes_on=-22{work@1(2)=0 ~schedule@1=void}", "j2:2<3");
	check("work=-22", "lost");
}

static void test_second_run(void **state UNUSED)
{
	check("fields(3)=-22{+1(5)}", "j1:5==5");
	check("fields(3)=-22{-1(4) +2(8,3)}", "j2:8>3");
	check("fields(3)=-22{-1 +2}", "j2:?>3");
	check("fields(3)=-22{-1 -2}", "lost");
}

FUNCTION(unlocks, "push %rbx; mov $-22, %ebx; test %edi, %edi; js 2f; xor %ebx, %ebx;"
		  "2: cmpl $0, (%rbp); je 3f; call work; 3: mov %ebx, %eax; pop %rbx; ret");
FUNCTION(overrides, "mov $-22, %eax; test %edi, %edi; js 2f; xor %eax, %eax;"
		    "2: cmpl $0, (%rsi); je 3f; mov $1, %eax; 3: ret");
FUNCTION(checks_twice, "mov $-22, %eax; cmp $1, %edi; je 2f; cmp $2, %esi; je 2f; xor %eax, %eax;"
		       "2: cmpl $0, (%rbx); je 3f; mov $1, %eax; 3: ret");
FUNCTION(unlazies, "test %edi, %edi; jns 2f; call work; test %al, %al; jne 3f; mov $-10, %eax; ret;"
		   "2:" OK "3:" FAIL);
FUNCTION(picks_errno, "test %edi, %edi; jns 2f; mov $-20, %eax; cmpl $0, (%rsi); je 3f; call work;"
		      "cmp $1, %al; sbb %eax, %eax; and $10, %eax; sub $20, %eax; 3: ret; 2:" OK);
FUNCTION(only_picks, "cmp $1, %edi; sbb %eax, %eax; and $10, %eax; sub $20, %eax; ret");
FUNCTION(chooses, "test %edi, %edi; js 2f; mov $-10, %eax; ret; 2:" FAIL);
FUNCTION(protects, "sub $8, %rsp; mov %gs:0x28, %rax; mov %rax, (%rsp); mov %rsp, %rsi; call work;"
		   "mov $-22, %eax; test %ebx, %ebx; js 2f; xor %eax, %eax; 2: mov (%rsp), %rdx;"
		   "sub %gs:0x28, %rdx; jne 3f; add $8, %rsp; ret; 3: call library;" OK);
FUNCTION(complains, "test %edi, %edi; jns 3f; call work; 2: cmpl $0, (%rbx); jne 4f;" FAIL
		    "3: cmp $9, %edi; jg 2b; 4:" OK);
FUNCTION(chats, "mov %edi, %ebx; cmpl $0, (%rsi); jne 3f; call work; cmp $4, %ebx; jle 3f;" FAIL "3:" OK);
UNTRACED(panics, "call work; ud2");
FUNCTION(fortifies, "test %edi, %edi; jns 3f; cmpq $16, (%rsi); ja 2f;" FAIL "2: call panics; 3:" OK);

static void test_later_tests_are_no_reason(void **state UNUSED)
{
	check("unlocks(-1)=-22{work@1=0}", "j1:-1<0");
	check("overrides(-1)=-22", "j1:-1<0");
	check("checks_twice(3)=-22", "j2:2==2");
	check("unlazies(-1)=-22{work@1=true}", "j1:-1<0");
	check("picks_errno(-1)=-20{work@1=true}", "j1:-1<0");
	check("picks_errno(-1)=-20", "j1:-1<0");
	check("only_picks(5)=-20", "select:5!=0");
	check("chooses(-1)=-22", "j1:-1<0");
	check("protects=-22{work@1=0}", "j1:?<0");
	check("complains(-1)=-22{work@1=3{'bad'}}", "j1:-1<0");
	check("chats(9)=-22{work@1=3{'note'}}", "j1:0==0 & j2:9>4");
	check("fortifies(-1)=-22", "j1:-1<0");
}

FUNCTION(counts, "cmp $100, %edi; jle 3f; incl (%rsi); 3: cmp $50, %edi; jg 2f;" OK "2:" FAIL);
FUNCTION(defaults, "mov $64, %eax; test %edi, %edi; cmove %eax, %edi; cmp $8, %edi; jg 2f;" OK "2:" FAIL);
FUNCTION(flags, "xor %edx, %edx; test %edi, %edi; jns 3f; inc %edx; 3: test %edx, %edx; jne 2f;" OK "2:" FAIL);
FUNCTION(starts, "cmp $1, %edi; jne 3f; cmpl $0, (%rsi); je 2f; mov $-115, %eax; ret; 2:" FAIL "3: call work;" OK);
FUNCTION(keyed, "test %edi, %edi; je 3f; .byte 0x0f, 0x1f, 0x44, 0, 0;" FAIL "3:" OK);
FUNCTION(traces, "test %edi, %edi; je 3f; .byte 0x0f, 0x1f, 0x44, 0, 0; 2:" FAIL "3:" OK "call work; jmp 2b");
FUNCTION(faults, "test %rdi, %rdi; js 2f; mov %eax, (%rdi);" OK "2: mov $-14, %eax; ret");

static void test_earlier_tests_are_no_reason(void **state UNUSED)
{
	check("counts(200)=-22", "j2:200>50");
	check("defaults(0)=-22", "j1:64>8");
	check("flags(-1)=-22", "j1:-1<0");
	check("starts(1)=-22", "j2:0==0");
	check("keyed(1)=-22", "");
	check("traces(1)=-22", "j1:1!=0");
	check("faults=-14", "j1:?<0");
	check_with((struct analysis){ .some_probed = true }, "faults=-14", "");
}

/* Each has a second test, which must not be left as the only one. */
#define OR_SEVEN "cmpl $7, (%rbx); je 2f;" OK "2:" FAIL

FUNCTION(may_share, "movq $0, -8(%rsp); lea -8(%rsp), %rax; xor %esi, %esi; cmpq $0, (%rbp); cmovne %rax, %rsi;"
		    "xor %eax, %eax; call work; cmpl $5, -8(%rsp); ja 2f;" OR_SEVEN);
FUNCTION(waits, "mov %gs:0x100, %rax; test %rax, %rax; je 3f; mov %rax, -8(%rsp); lea -8(%rsp), %rsi;"
		"call work; cmpq $0, -8(%rsp); je 2f; 3:" OR_SEVEN);
FUNCTION(narrows, "movzwl %di, %eax; test %eax, %eax; jne 3f; cmp $99, %edi; ja 2f; 3:" OR_SEVEN);
FUNCTION(halves, "mov (%rsi), %rax; mov %rax, -8(%rsp); cmpl $7, (%rbx); je 2f; mov -4(%rsp), %eax; ret;"
		 "2:" FAIL);
FUNCTION(has_table, "cmpl $3, (%rsi); ja 2f; mov (%rsi), %eax; jmp *0x1000(, %rax, 8); 2:" FAIL);

FUNCTION(warns_once, "cmpl $0, (%rsi); je 3f; ud2; jmp 2f; 3:" OR_SEVEN);

static void test_no_path_is_lost(void **state UNUSED)
{
	check("may_share=-22{work@1=0}", "j1:?>5 | j2:?==7");
	check("waits=-22{work@1=0}", "j1:?!=0 & j2:?==0 | j3:?==7");
	check("narrows(65536)=-22", "j1:0==0 & j2:65536>99");
	check("halves=-22", "select:?==-22 | j1:?==7");
	check("warns_once=-22", "j2:7==7");
	check_with((struct analysis){ .has_warned = true }, "warns_once=-22", "j1:?!=0 | j2:?==7");
	check("has_table=-22", "lost");
}

FUNCTION(allowed, "cmpl $0, (%rbx); sete %al; ret");
FUNCTION(limits, "test %edi, %edi; js 3f; cmp $99, %edi; jle 2f; call allowed; test %al, %al; jne 2f;"
		 "mov $-1, %eax; ret; 2: jmp work; 3:" FAIL);
FUNCTION(switches, "cmp $1, %edi; je 2f; cmp $7, %edi; je 3f;" FAIL "2:" OK "3: jmp work");
FUNCTION(optional, "test %edi, %edi; je 2f; cmp $87, %edi; jle 3f; cmp $999, %edi; jg 3f; 2: call work;" OK
		   "3:" FAIL);
FUNCTION(either, "cmp $1, %edi; je 2f; cmp $7, %edi; je 2f;" FAIL "2:" OK);
FUNCTION(searches, "xor %ebx, %ebx; 2: call allowed; test %al, %al; jne 3f; inc %ebx; cmp %ebp, %ebx;"
		   "jb 2b;" FAIL "3:" OK);
FUNCTION(finds, "mov $-22, %eax; 2: cmpl $0, (%rsi); jne 3f; xor %eax, %eax; 3: mov 8(%rsi), %rsi;"
		"test %rsi, %rsi; jne 2b; ret");

static void test_together(void **state UNUSED)
{
	check("limits(100)=-1{allowed@1=false}", "j2:100>99 & j3:0==0 {select:?!=0}");
	check("switches(9)=-22", "j2:9!=7 default");
	check("optional(10)=-22", "j1:10!=0 & j2:10<=87");
	check("either(9)=-22", "j1:9!=1 & j2:9!=7");
	check("searches=-22{allowed@1=false allowed@1=false}", "j1:0==0 {select:?!=0} & j2:?<=2");
	check("finds=-22{+1(4) -2(0)}", "j1:4!=0 & j2:0==0");
}

FUNCTION(moves, "xor %eax, %eax; mov $-22, %edx; cmp $7, %edi; cmove %edx, %eax; ret");
FUNCTION(masks, "cmp $8, %edi; sbb %eax, %eax; and $-22, %eax; ret");
FUNCTION(merges, "cmp $8, %edi; setg %al; cmp $2, %edi; setl %dl; or %edx, %eax; test %al, %al; jne 2f;"
		 OK "2:" FAIL);
FUNCTION(reads, "xor %eax, %eax; xchg %eax, (%rsi); neg %eax; ret");
FUNCTION(refuses, FAIL);

static void test_without_a_jump(void **state UNUSED)
{
	check("moves(7)=-22", "select:7==7");
	check("masks(3)=-22", "select:3<8");
	check("merges(9)=-22", "j0:9>8");
	check("merges(1)=-22", "j0:1<2");
	check("reads=-22", "load:22==22");
	check("refuses=-22", "always");
}

UNTRACED(library, "push %rbx; xor %ebx, %ebx; cmp $10, %edi; jg 2f; pop %rbx;" OK "2: pop %rbx;" FAIL);
UNTRACED(copier, "cmpl $0, (%rdi); je 2f; mov $-14, %eax; ret; 2:" OK);
FUNCTION(parses_input, "mov %edi, %ebx; call copier; test %eax, %eax; jne 2f; mov %ebx, %edi;"
		       "call library; test %eax, %eax; jne 2f;" OK "2: ret");
FUNCTION(wraps, "call library; cltq; ret");

static void test_untraced_callees(void **state UNUSED)
{
	check("parses_input(12)=-22", "j2:-22==-22 {j1:12>10}");
	check("wraps(12)=-22", "j1:12>10");
}

FUNCTION(warns, "test %edi, %edi; js 2f;" OK "2: ud2;" FAIL);
FUNCTION(warns_with_format, "test %edi, %edi; js 2f;" OK "2: .byte 0x67, 0x48, 0x0f, 0xb9, 0x3a;" FAIL);
FUNCTION(tests_memory, "cmp $0, %edi; test %esi, (%rdx); jne 2f;" OK "2:" FAIL);
UNTRACED(retpoline, "call 2f; int3; 2: mov %rax, (%rsp); ret");
UNTRACED(its_thunk, "jmp *%rax");
UNTRACED(return_thunk, "call 2f; ud2; 2: lea 8(%rsp), %rsp; ret");
UNTRACED(depth_return, "shlq $5, %gs:0x10; je 2f; ret; 2: call 3f; int3; 3: add $8, %rsp; ret");
UNTRACED(padded, "sarq $5, %gs:0x10; call 1f;" OK);
UNTRACED(keeps_all, "push %rbp; mov %rsp, %rbp; push %rdi; push %rax; pop %rax; pop %rdi; leave; ret");
/* The first test leads to calls that would have been seen. */
FUNCTION(thunks, "cmpl $1, (%rsi); jne 2f; call retpoline; jmp 5f; 2: cmpl $2, (%rsi); jne 3f;"
		 "call its_thunk; jmp 5f; 3: cmpl $3, 4(%rsi); jne 4f; call padded; jmp 5f;"
		 "4: cmpl $4, 8(%rsi); je 5f; xor %eax, %eax; jmp depth_return;"
		 "5: mov $-22, %eax; decl %gs:0x20; jne 6f; call keeps_all; 6: jmp return_thunk");

static void test_kernel_idioms(void **state UNUSED)
{
	check("warns(-1)=-22", "j1:-1<0");
	check("warns_with_format(-1)=-22", "j1:-1<0");
	check("tests_memory(0)=-22", "j1:?!=0");
	check("thunks=-22", "j4:4==4");
}

static void add_site(void *owner, const struct site *site)
{
	*(size_t *)owner += 1 + 100 * (site->operands[0].kind == OPERAND_MEMORY);
}

static size_t count_sites(const char *text)
{
	struct sketch sketch = { .address_of = functions_address };
	struct analysis analysis = functions_analysis();
	struct tree *tree = sketch_tree(&sketch, text);
	size_t count = 0;

	decision_sites(&analysis, tree_root(tree), add_site, &count);
	tree_release(tree);
	analysis_free(&analysis);
	sketch_free(&sketch);
	return count;
}

/* A comparison and its jump are one site each, and one that reads memory counts 100 more. */
static void test_sites(void **state UNUSED)
{
	assert_int_equal(count_sites("fields(3)=-22"), 204);
	assert_int_equal(count_sites("range(-1)=-22"), 2);
	assert_int_equal(count_sites("limits(100)=-1{allowed@1=false}"), 107);
}
#endif

int main(void)
{
	const struct CMUnitTest all[] = {
#ifdef __x86_64__
		cmocka_unit_test(test_one_run),
		cmocka_unit_test(test_second_run),
		cmocka_unit_test(test_later_tests_are_no_reason),
		cmocka_unit_test(test_earlier_tests_are_no_reason),
		cmocka_unit_test(test_no_path_is_lost),
		cmocka_unit_test(test_together),
		cmocka_unit_test(test_without_a_jump),
		cmocka_unit_test(test_untraced_callees),
		cmocka_unit_test(test_kernel_idioms),
		cmocka_unit_test(test_sites),
#endif
	};

	return cmocka_run_group_tests(all, NULL, NULL);
}
