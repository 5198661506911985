// SPDX-License-Identifier: GPL-2.0
/* The parts of following an error that need no kernel: grafts, status codes, and a saved chain of waits. */
#include "analysis/cause.h"
#include "answer/blockers/blockers.h"
#include "format/print.h"
#include "sketch.h"
#include "stream/graft.h"
#include "stream/statuses.h"

static void assert_way_up(const struct node *node, const char *expected)
{
	char way[256] = "";

	for (; node; node = node->parent)
		snprintf(way + strlen(way), sizeof(way) - strlen(way), "%s%s", node->probe->function,
			 node->joined ? " | " : node->parent ? " " : "");
	assert_string_equal(way, expected);
}

static void test_graft(void **state UNUSED)
{
	struct sketch sketch = {};
	struct analysis analysis = {};
	struct tree *own = sketch_tree(&sketch, "entry=-5{before=-5 reader=-5{wait=0} after=0}");
	struct tree *work = sketch_tree(&sketch, "worker=void{other=0 job=-5{step=-5}}"), *tree;
	struct cause cause;
	struct call call;

	work->task.tid = 7;
	tree = tree_graft((struct spot){ own, &own->nodes[2] }, (struct spot){ work, &work->nodes[2] },
			  &(struct joint){ .back = "a test" });
	tree_release(own);
	tree_release(work);

	assert_int_equal(tree->nr_nodes, 7);
	assert_int_equal(tree_root(tree)->descendants, 6);
	assert_way_up(&tree->nodes[5], "wait reader entry");
	assert_way_up(&tree->nodes[6], "after entry");
	assert_false(node_is_callee(&tree->nodes[3]));

	/* The search for who stored the errno stays in the other task's part. */
	cause = cause_find(&analysis, tree, &tree->nodes[3]);
	assert_way_up(cause.origin, "step job | reader entry");
	assert_int_equal(cause.nr_alternatives, 0);
	node_call(tree, cause.origin, &call);
	assert_int_equal(call.task.tid, 7);
	node_call(tree, &tree->nodes[5], &call);
	assert_int_equal(call.task.tid, 0);

	tree_release(tree);
	analysis_free(&analysis);
	sketch_free(&sketch);
}

static void test_status_names(void **state UNUSED)
{
	assert_string_equal(status_name(KS_TYPE_BLK_STATUS, 10), "BLK_STS_IOERR");
	assert_string_equal(status_name(KS_TYPE_VM_FAULT, 2), "VM_FAULT_SIGBUS");
	assert_string_equal(status_name(KS_TYPE_VM_FAULT, 0x204), "VM_FAULT_MAJOR|VM_FAULT_LOCKED");
	assert_string_equal(status_name(KS_TYPE_VERDICT, 0x10000), "NF_DROP");
	/* Kernels differ in these. */
	assert_null(status_name(KS_TYPE_BLK_STATUS, 6));
	assert_null(status_name(KS_TYPE_BLK_STATUS, 17));
	assert_null(status_name(KS_TYPE_VM_FAULT, 0x82));
}

static void test_saved_blockers(void **state UNUSED)
{
	const struct blocker blocker = {
		BLOCKER_PIPE, { 1, 2, .comm = "a\nb" }, { 3, 4, .comm = "c" }, "the \033pipe", "whose end is c's",
		.closes_cycle = true,
	};
	char *fact = blocker_fact(&blocker);
	struct blockers blockers = {};
	struct rendering text;
	struct output out = { .file = rendering_open(&text) };

	for (size_t size = 0; size < 20; size++) {
		char *cut = xstrndup(fact, size);

		blockers_add_fact(&blockers, cut);
		free(cut);
	}
	assert_int_equal(blockers.count, 0);

	blockers_add_fact(&blockers, fact);
	blockers_print_text(&out, &blockers);
	rendering_close(out.file);
	assert_int_equal(blockers.items->holder.tid, 4);
	assert_non_null(strstr(text.bytes, "deadlock"));
	assert_non_null(strstr(text.bytes, "\n  a-2 waits for the \\x1bpipe, whose end is c's\n"));
	free(text.bytes);
	free(fact);
	blockers_free(&blockers);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_graft), cmocka_unit_test(test_status_names),
		cmocka_unit_test(test_saved_blockers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
