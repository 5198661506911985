# SPDX-License-Identifier: GPL-2.0
# description: totals keep each name once, so deep stacks with long names take little memory
# programs: python3

. "$ROOT/tests/host/lib-excess.sh"
excess templates labels

# Spelled out, its stacks are 130 MB.
ulimit -v 65536
assert_eq "$(kretstack report templates.ks -f folded | grep -c 'ENOENT 2$')" 1000
assert_eq "$(kretstack report templates.ks --view count | grep -c ': 2 calls')" 1000
assert_eq "$(kretstack report templates.ks | grep -c ENOENT)" 2000
assert_eq "$(kretstack report labels.ks --by arg1 -f folded | wc -l)" 20000
