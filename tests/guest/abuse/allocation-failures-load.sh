# SPDX-License-Identifier: GPL-2.0
# description: each allocation of a load fails in turn, ours or a probed module's
# needs: slow
# kernels: debug
# timeout: 1800

# shellcheck source=tests/guest/abuse/lib-fail.sh
. "$ROOT/tests/guest/abuse/lib-fail.sh"

after_ours() {
	if [[ $outcome == ok ]]; then
		assert_kprobes 1
		unload
	fi
	assert_kprobes 0
	assert test ! -e "$KS" -a ! -e /dev/kretstack
}

after_theirs() {
	[[ $outcome != ok ]] || rmmod ksnext
	assert_kprobes 0
}

load_fixture ksfix
fail_each after_ours insmod "$MODULE" 'probes=ksfix_leaf buffer_kb=8 stacks=16 maxactive=2'
load 'probes=ksnext:*' buffer_kb=8 maxactive=2
fail_each after_theirs insmod "$FIXTURES/ksnext.ko"
assert_adds_up
assert_no_leaks
