# SPDX-License-Identifier: GPL-2.0
# description: remembered paths are the kernel's stacks, with 1000 paths, nested probes and reloads
# needs: CONFIG_UNWINDER_ORC

fix() { echo "$*" >/sys/kernel/debug/ksfix/run; }

# assert_remembered LEAST SPEC...: so many calls had a known path, and none had a wrong one.
assert_remembered() {
	local spec

	assert_ge "$(stat_of channel paths)" "$1" "the number of paths that were recognised"
	for spec in "${@:2}"; do
		assert_stats "$spec" unwind_mismatch=0
	done
}

load_fixture ksfix
load probes=ksfix:ksfix_leaf unwinder=verify mode=count
fix paths frames=10 count=1000
fix paths frames=10 count=1000
assert_remembered 980 ksfix:ksfix_leaf
assert_stats channel stacks=1000

# The inner call's path ends at the outer call's hooked return.
control clear 'add ksfix:ksfix_middle'
fix chain count=50
fix chain count=50 in=worker
assert_remembered 180 ksfix:ksfix_{leaf,middle}
assert_stats channel stacks=4

# ksfail and ksnext take each other's addresses, so the same words must give other names.
control 'del *' 'set unwinder=auto mode=stream' 'add vmlinux:filp_open'
for _ in 1 2 3; do
	assert_not load_fixture ksfail 2>/dev/null
	load_fixture ksnext
	rmmod ksnext
done
inits=$(sed -nE 's/^ => (ks[a-z]*)_init\+.*/\1/p' "$KS/trace" | uniq | xargs)
assert_eq "$inits" 'ksfail ksnext ksfail ksnext ksfail ksnext'
