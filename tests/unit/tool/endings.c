// SPDX-License-Identifier: GPL-2.0
/* From how a command ended back to a process, and to the failure or the signal behind that. */
#include <signal.h>
#include <sys/wait.h>

#include "answer/ending/transcript.h"
#include "answer/why/circumstances.h"
#include "sketch.h"

#define TOP	10
#define CHILD	11
#define OTHER	12
/* The struct files of the command's standard error, and of /dev/null. */
#define SCREEN	0x100
#define NOWHERE	0x200

struct run {
	struct sketch sketch;
	struct analysis analysis;
	struct filter filter;
	struct scanner scanner;
	struct history history;
	struct circumstances circumstances;
	struct strings remarks;
	uint32_t pid;			/* that acts */
	char text[128];
};

static struct run *run;

static void count(void *owner UNUSED, struct failure *failure, const struct tree *tree,
		  bool is_first UNUSED)
{
	ties_add_attempt(&run->history, failure, tree);
}

static void save(void *owner UNUSED, const char *remark)
{
	strings_add(&run->remarks, remark);
}

static void happen(struct ks_rec_process head, struct process_event process)
{
	head.time_ns = ++run->sketch.clock;
	process.head = &head;
	process.task = (struct task){ .pid = run->pid, .tid = run->pid, .comm = "p" };
	history_add(&run->history, &(struct event){ .type = EVENT_PROCESS, .process = process });
}

static void execs(void)
{
	happen((struct ks_rec_process){ .kind = KS_PROCESS_EXEC, .value = SCREEN }, (struct process_event){});
}

static int set_up(void **state UNUSED)
{
	run = xcalloc(1, sizeof(*run));
	run->scanner = (struct scanner){
		.analysis = &run->analysis, .filter = &run->filter,
		.failures = { .words = &run->circumstances.words, .counted = count },
	};
	run->history = (struct history){ .failures = &run->scanner.failures, .save = save };
	run->circumstances = (struct circumstances){ .scanner = &run->scanner, .history = &run->history };
	circumstances_learn(&run->circumstances, "pid", "10");
	circumstances_learn(&run->circumstances, "word", "command");
	run->pid = TOP;
	execs();
	return 0;
}

static int tear_down(void **state UNUSED)
{
	history_free(&run->history);
	scanner_free(&run->scanner);
	circumstances_free(&run->circumstances);
	analysis_free(&run->analysis);
	strings_free(&run->remarks);
	sketch_free(&run->sketch);
	free(run);
	return 0;
}

/* @call is a sketch that starts with a system call's plain name. */
static void calls(const char *call)
{
	char *text = xasprintf("__x64_sys_%s", call);
	struct event event = { .type = EVENT_CALL };
	struct tree *tree = sketch_tree(&run->sketch, text);

	tree->task = (struct task){ .pid = run->pid, .tid = run->pid, .comm = "p" };
	node_call(tree, tree_root(tree), &event.call);
	event.call.tree = tree;
	history_add(&run->history, &event);
	scanner_add(&run->scanner, tree);
	tree_release(tree);
	free(text);
}

static void prints_to(uint64_t file, const char *text)
{
	happen((struct ks_rec_process){ .kind = KS_PROCESS_OUTPUT, .other = 2, .value = file },
	       (struct process_event){ .output = { text, strlen(text) } });
}

static void prints(const char *text)
{
	prints_to(SCREEN, text);
}

/* The child acts from then on. */
static void forks(uint32_t child)
{
	run->pid = TOP;
	calls("clone=1");
	happen((struct ks_rec_process){ .kind = KS_PROCESS_FORK, .other = child }, (struct process_event){});
	run->pid = child;
}

static void ends(int status)
{
	happen((struct ks_rec_process){ .kind = KS_PROCESS_EXIT, .other = run->pid == TOP ? 1 : TOP,
					.value = status }, (struct process_event){});
	run->pid = TOP;
}

static void exits(int status)
{
	ends(W_EXITCODE(status, 0));
}

static void signals(uint32_t receiver, uint32_t number)
{
	happen((struct ks_rec_process){ .kind = KS_PROCESS_SIGNAL, .other = receiver },
	       (struct process_event){ .signal = &(struct ks_rec_signal){ .number = number } });
}

/* "ORIGIN in PID", "signal N in PID" or "stuck in PID", after "probably " or "unknown ". */
static const char *cause(void)
{
	static const char *const doubts[] = { "unknown ", "probably ", "" };
	struct ending ending = ending_find(&run->history, NO_STATUS);
	char *end = stpcpy(run->text, doubts[ending.certainty]);

	if (ending.failure)
		end += sprintf(end, "%s ", ending.failure->cause.origin->probe->function);
	if (ending.kind == ENDING_STUCK)
		end = stpcpy(end, "stuck ");
	else if (ending.signal)
		end += sprintf(end, "signal %u ", ending.signal->about.number);
	sprintf(end, "in %u", ending_process(&ending)->task.pid);
	return run->text;
}

static void test_silent_last_act(void **state UNUSED)
{
	calls("openat:/etc/ld.so.preload=-2{loader=-2}");
	calls("openat:/lib/libc.so=3");
	calls("flock=-11{lock=-11}");
	calls("close=0");
	exits(1);
	assert_string_equal(cause(), "lock in 10");
}

static void test_work_after_a_failure(void **state UNUSED)
{
	calls("setsockopt=-19{device=-19}");
	calls("bind=0");
	prints("timed out\n");
	exits(28);
	assert_string_equal(cause(), "unknown in 10");
}

static void test_reply_is_no_cause(void **state UNUSED)
{
	calls("wait4=-10{children=-10}");
	exits(1);
	assert_string_equal(cause(), "unknown in 10");
}

static void test_search_is_no_cause(void **state UNUSED)
{
	calls("openat:/locale/de_DE/LC_CTYPE=-2{walk=-2}");
	calls("openat:/locale/de/LC_CTYPE=-2{walk=-2}");
	exits(1);
	assert_string_equal(cause(), "unknown in 10");
}

static void test_survived_before(void **state UNUSED)
{
	calls("prctl=-22{probe=-22}");
	calls("prctl=0");
	calls("prctl=-22{probe=-22}");
	exits(1);
	assert_string_equal(cause(), "unknown in 10");
}

static void test_name_beats_order(void **state UNUSED)
{
	calls("openat:absent=-2{wanted=-2}");
	prints("cat: ");
	calls("openat:/locale/de.mo=-2{catalog=-2}");
	prints("absent: No such file");
	prints(" or directory\n");
	exits(1);
	assert_string_equal(cause(), "wanted in 10");
}

static void test_errno_beats_order(void **state UNUSED)
{
	calls("fsync=-28{full=-28}");
	calls("rmdir=-39{tidy=-39}");
	prints("head: no space left on device\n");
	exits(1);
	assert_string_equal(cause(), "full in 10");
}

static void test_longest_errno_text(void **state UNUSED)
{
	calls("ioctl=-19{absent=-19}");
	prints("No such device or address\n");
	exits(1);
	assert_string_equal(cause(), "unknown in 10");
}

static void test_inner_errno_is_not_the_printed(void **state UNUSED)
{
	calls("kill=-1{check=-1}");
	calls("read=0{dequeue=-1}");
	prints("kill: Operation not permitted\n");
	exits(1);
	assert_string_equal(cause(), "check in 10");
}

static void test_warning_and_more_work(void **state UNUSED)
{
	calls("mkdir:cache=-13{mode=-13}");
	prints("cache: Permission denied\n");
	calls("rename=0");
	prints("bad checksum\n");
	exits(1);
	assert_string_equal(cause(), "probably mode in 10");
}

static void test_another_message(void **state UNUSED)
{
	calls("kill=-3{absent=-3}");
	prints("kill: No such process\n");
	prints("PORT: unbound variable\n");
	exits(1);
	assert_string_equal(cause(), "probably absent in 10");
}

static void test_look_after_a_long_complaint(void **state UNUSED)
{
	calls("rmdir=-39{full=-39}");
	prints("Directory not empty\n");
	prints("giving up\n");
	calls("access:/no/log=-2{walk=-2}");
	exits(1);
	assert_string_equal(cause(), "probably full in 10");
}

static void test_ignored_before_own_error(void **state UNUSED)
{
	calls("mkdir:cache=-17{there=-17}");
	prints("the port is no number\n");
	exits(1);
	assert_string_equal(cause(), "probably there in 10");
}

static void test_look_before_the_message(void **state UNUSED)
{
	calls("rename:dir=-22{loop=-22}");
	calls("newfstatat:dir=-2{walk=-2}");
	prints("cannot move 'dir' into itself\n");
	exits(1);
	assert_string_equal(cause(), "loop in 10");
}

static void test_rest_of_a_message(void **state UNUSED)
{
	calls("mkdir:/run/p=-17{there=-17}");
	calls("mount:/mnt=-13{policy=-13}");
	prints("p: /mnt: cannot do that.\n");
	prints("   The log of p may have more.\n");
	exits(32);
	assert_string_equal(cause(), "policy in 10");
}

static void test_exec_recovers(void **state UNUSED)
{
	calls("execve:/sbin/tool=-13{mode=-13}");
	execs();
	prints("tool: Permission denied\n");
	exits(1);
	assert_string_equal(cause(), "unknown in 10");
}

static void child_fails(uint32_t child, const char *call, uint64_t file)
{
	forks(child);
	calls(call);
	prints_to(file, "x: Permission denied\n");
	exits(1);
}

static void test_status_is_passed_on(void **state UNUSED)
{
	child_fails(CHILD, "mkdir:x=-13{first=-13}", SCREEN);
	child_fails(OTHER, "mkdir:x=-13{second=-13}", SCREEN);
	exits(1);
	assert_string_equal(cause(), "second in 12");
}

static void test_other_status_is_doubted(void **state UNUSED)
{
	child_fails(CHILD, "mkdir:x=-13{mode=-13}", SCREEN);
	exits(2);
	assert_string_equal(cause(), "probably mode in 11");
}

static void test_one_item_of_several(void **state UNUSED)
{
	forks(CHILD);
	execs();
	calls("mkdir:x=-13{mode=-13}");
	prints("x: Permission denied\n");
	exits(1);
	forks(OTHER);
	execs();
	exits(0);
	exits(123);
	assert_string_equal(cause(), "probably mode in 11");
}

static void test_hidden_child_is_expected(void **state UNUSED)
{
	child_fails(CHILD, "mkdir:x=-13{mode=-13}", NOWHERE);
	forks(OTHER);
	exits(0);
	exits(1);
	assert_string_equal(cause(), "unknown in 10");
}

static void test_clean_up_fails_too(void **state UNUSED)
{
	child_fails(CHILD, "mkdir:x=-13{work=-13}", SCREEN);
	child_fails(OTHER, "rmdir:x=-13{tidy=-13}", NOWHERE);
	exits(1);
	assert_string_equal(cause(), "probably work in 11");
}

static void test_parent_has_its_own_message(void **state UNUSED)
{
	child_fails(CHILD, "mkdir:x=-13{mode=-13}", SCREEN);
	prints("usage: deploy HOST\n");
	exits(1);
	assert_string_equal(cause(), "probably mode in 11");
}

static void test_later_child_chooses(void **state UNUSED)
{
	child_fails(CHILD, "mkdir:x=-13{mode=-13}", SCREEN);
	forks(OTHER);
	exits(1);
	exits(1);
	assert_string_equal(cause(), "unknown in 12");
}

static void test_child_that_succeeds(void **state UNUSED)
{
	forks(CHILD);
	calls("mkdir:x=-17{exists=-17}");
	exits(0);
	exits(1);
	assert_string_equal(cause(), "unknown in 10");
	assert_null(history_find(&run->history, CHILD));
}

static void test_killed_child(void **state UNUSED)
{
	forks(CHILD);
	run->pid = OTHER;
	signals(CHILD, SIGKILL);
	run->pid = CHILD;
	ends(SIGKILL);
	exits(128 + SIGKILL);
	assert_string_equal(cause(), "signal 9 in 11");
}

static void test_time_out(void **state UNUSED)
{
	forks(CHILD);
	run->pid = TOP;
	signals(CHILD, SIGTERM);
	run->pid = CHILD;
	exits(0);
	exits(124);
	assert_string_equal(cause(), "stuck in 11");
}

static void test_only_evidence_is_saved(void **state UNUSED)
{
	calls("mkdir:cache=-13{mode=-13}");
	prints("password hunter2 for cache: Permission denied\n");
	for (int i = 0; i < 1000; i++)
		prints("noise\n");
	assert_int_equal(run->remarks.count, 2);
	assert_string_equal(strstr(run->remarks.items[0], " 1 E"), " 1 EACCES\tcache");
}

static void test_memory_is_bounded(void **state UNUSED)
{
	for (uint32_t pid = 100; pid < 5000; pid++) {
		forks(pid);
		exits(1);
	}
	assert_in_range(run->history.processes.count, 2, 20);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(test_silent_last_act), TEST(test_work_after_a_failure), TEST(test_reply_is_no_cause),
		TEST(test_search_is_no_cause), TEST(test_survived_before), TEST(test_name_beats_order),
		TEST(test_errno_beats_order), TEST(test_longest_errno_text),
		TEST(test_inner_errno_is_not_the_printed), TEST(test_warning_and_more_work),
		TEST(test_exec_recovers), TEST(test_status_is_passed_on), TEST(test_other_status_is_doubted),
		TEST(test_hidden_child_is_expected), TEST(test_clean_up_fails_too),
		TEST(test_child_that_succeeds), TEST(test_killed_child), TEST(test_time_out),
		TEST(test_only_evidence_is_saved), TEST(test_memory_is_bounded),
		TEST(test_one_item_of_several), TEST(test_another_message), TEST(test_rest_of_a_message),
		TEST(test_later_child_chooses), TEST(test_look_after_a_long_complaint),
		TEST(test_ignored_before_own_error), TEST(test_parent_has_its_own_message),
		TEST(test_look_before_the_message),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
