# SPDX-License-Identifier: GPL-2.0
# description: each allocation of the module's init fails in turn
# needs: slow CONFIG_FAILSLAB kmemleak
# kernel-args: initcall_debug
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

nr_inits() { dmesg | grep -c 'calling .*\[kretstack\]'; }

# The kernel itself warns if it cannot set up a module's trace events, which it does before the
# init. So go back from the last allocation, until the init is no longer reached.
load_fixture ksfix
ours=(insmod "$MODULE" 'probes=ksfix_leaf buffer_kb=8 stacks=16 maxactive=2')
# The second count is the one to keep: the first load also fills the page cache.
for _ in 1 2; do
	read -r outcome _ left <<<"$(failnth 1000000 "${ours[@]}")"
	assert_eq "$outcome" ok
	after_ours
done

refusals=0
for ((faults = 0; $(nr_inits) > faults + 1; faults++)); do
	read -r outcome _ <<<"$(failnth $((1000000 - left - faults)) "${ours[@]}")"
	[[ $outcome == ok ]] || refusals=$((refusals + 1))
	after_ours
done
assert_ge "$refusals" 10
figure "insmod kretstack.ko: $faults faults, $refusals reported"
assert_no_leaks
