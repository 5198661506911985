# SPDX-License-Identifier: GPL-2.0
# description: modules load while a reader or writer is stuck in a page fault, and it loses nothing
# needs: CONFIG_USERFAULTFD

# meanwhile COMMAND: prints a script that runs it and then loads a module, or gives up waiting.
meanwhile() {
	echo "($1 && insmod $FIXTURES/ksnext.ko && rmmod ksnext && : >loaded) &
		timeout 30 sh -c 'until rm loaded 2>&-; do sleep 0.1; done'"
}

start probes=ksfix_leaf

# A clear waits for the reader's lock, and holds the one that every load needs.
for file in trace_pipe trace stats; do
	fix leaf value=7
	assert stuckio read "$KS/$file" "$(meanwhile "echo clear >$KS/control")" >out
	assert_grep '^ksfix_leaf .* recorded=1 |ksfix_leaf = 7 ' out
done
assert stuckio write "$KS/control" "$(meanwhile "echo clear >$KS/control")"

# With hold_ms the load itself has news for the reader.
assert stuckio read /dev/kretstack "$(meanwhile 'echo set hold_ms=1 >&9 && echo ksfix_leaf >&9')" >out
assert cmp -n 24 out "$KS/stats_raw"
