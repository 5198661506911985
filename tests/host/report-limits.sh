# SPDX-License-Identifier: GPL-2.0
# description: a small recording that would take much memory or time is refused, with the cause
# programs: python3

. "$ROOT/tests/host/lib-excess.sh"
unfit='out of proportion to its size'

refused long-names 'a name in stack 0 has over 4096 bytes' --view inflight
refused prototypes 'a prototype without a probe'
refused enumerators 'an enum with more values'
refused members 'more members than'

refused open-calls "needs over 3. MB of memory, far $unfit" --view inflight
refused redefined "MB of memory, far $unfit"
refused endless-tree "inside a tree that has not ended: .* MB of memory, far $unfit"

refused many-calls "unpacks to over 1.. MB, far $unfit" -f folded
refused long-stack "MB of names, far $unfit"
refused long-enum "MB of names, far $unfit"

# A machine that has less, and a user who says how much to take.
(ulimit -v 100000 && assert_status 1 kretstack report endless-tree.ks 2>err)
assert_grep 'more than the .. MB of memory that can be spared here; --memory SIZE' err
refused endless-tree 'more than the 20 MB of --memory' --memory 20M
assert_eq "$(capped report long-stack.ks -f folded --memory 20M | awk '{ print $NF }')" 123450
