# SPDX-License-Identifier: GPL-2.0
# description: some kernel has each option that a guest test needs, so a misspelling hides no test

configs=("$CACHE"/kernels/*/config "$ROOT"/tests/vm/*.config)
options=$(grep -rh '^# needs:' "$ROOT/tests/guest" | grep -oE 'CONFIG_\w+' | sort -u)
assert_contains "$options" CONFIG_FAILSLAB
for option in $options; do
	grep -qs "^$option=" "${configs[@]}" || fail "no kernel has $option"
done
