# SPDX-License-Identifier: GPL-2.0
# description: each allocation of a probed module's load fails in turn
# needs: slow CONFIG_FAILSLAB kmemleak
# timeout: 1800

# shellcheck source=tests/guest/abuse/lib-fail.sh
. "$ROOT/tests/guest/abuse/lib-fail.sh"

after_load() {
	[[ $outcome != ok ]] || rmmod ksnext
	assert_kprobes 0
}

# No __init function: the kernel warns when it has no memory to remove a probe from one.
start 'probes=ksnext:*_open' buffer_kb=8 maxactive=2
fail_each after_load insmod "$FIXTURES/ksnext.ko"
assert_adds_up
assert_no_leaks
