# SPDX-License-Identifier: GPL-2.0
# description: why, leaks, fail and inflight refuse wrong usage before they touch the kernel

refused() {
	assert_status 2 kretstack "${@:2}" 2>err
	assert_grep "$1" err
}

refused 'why needs a COMMAND' why -i 'tcp_*'
refused 'no-rerun is for --view why' report none.ks --no-rerun
refused 'source takes a directory' why mount --source none
refused 'need a PATTERN' inflight -- true
refused 'letters of task states' inflight --state X
refused 'takes no PATTERN' inflight pipe_read --state D
refused 'add --system-wide' inflight pipe_read --existing -- true
refused 'needs an ALLOC and --free, or --module' leaks kmalloc_trace
refused 'needs an ALLOC and --free, or --module' leaks --free kfree
refused "N from 1 to 8, not 'kfree,arg=0'" leaks kmalloc_trace --free kfree,arg=0
refused 'indirect needs --module' leaks kmalloc_trace --free kfree --indirect
refused 'module chooses its own functions' leaks --module dummy --free kfree
refused 'module watches every task' leaks --module dummy --pid 1
refused "is not a module's name" leaks --module 'dum*'
refused 'with --may-crash' fail --module dummy -- true
refused 'fail needs a COMMAND' fail --module dummy --may-crash
refused 'fail needs one FUNCTION, or --module' fail 'vfs_*' --may-crash -- true
refused 'chooses its own calls' fail --module dummy --nth 2 --may-crash -- true
refused 'need --module' fail vfs_read --only 7f3a --may-crash -- true
refused 'the id of a trial' fail --module dummy --only first --may-crash -- true
refused 'where cannot test ret' fail vfs_read --where 'ret < 0' --may-crash -- true
refused 'never fails the calls of all tasks' fail vfs_read --system-wide --may-crash -- true
