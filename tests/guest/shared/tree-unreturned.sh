# SPDX-License-Identifier: GPL-2.0
# description: a root whose task dies, or that returns while stopped or disabled, gives its tree's memory back

# after_root ATTACH ROOT CALLEE STEP...: there is memory for one tree. ROOT takes it during the
# steps, and then another root needs it, which has its own pool and so reuses no instance.
after_root() {
	ksclient "set tree_kb=4 attach=$1 comm=victim" "add $2 scope=root" "add $3 scope=callee" \
		'add ksfix_run_leaf scope=root comm=heir' 'add ksfix_leaf scope=callee' start \
		"${@:4}" "!printf heir >/proc/self/comm; echo leaf value=5 >$FIX/run" \
		'dump stats' >out
	assert_grep "^stats spec=$2 .* recorded=0 .* dropped=0 unreturned=1 " out
	assert_match "$(nodes out)" '^1:leaf<[^ ]*=5$' "the tree that follows that of $2"
}

victim() { echo "!sh -c 'printf victim >/proc/self/comm; $1' $2"; }
blocked() { echo "!until [ \$(cat $FIX/blocked) = $1 ]; do sleep 0.1; done"; }

start
for attach in auto kretprobe; do
	after_root $attach "${SYS}_exit_group" exit_files "$(victim exit '; sleep 0.2')"
	after_root $attach get_signal exit_files "$(victim "kill -9 \$\$" '2>&- || sleep 0.2')"
	after_root $attach ksfix_run_block ksfix_block \
		"$(victim "echo block >$FIX/run; printf other >/proc/self/comm; echo >returned" '&')" \
		"$(blocked 1)" stop "!echo release >$FIX/run; until rm returned 2>&-; do :; done" start
	after_root $attach ksfix_run_block ksfix_block "$(victim "echo block >$FIX/run" '&')" \
		"$(blocked 1)" 'disable ksfix_run_block' "!echo release >$FIX/run" "$(blocked 0)"
done
