# SPDX-License-Identifier: GPL-2.0
# description: why -i says what to try when nothing inside explains, or the entry function does not fail

load
load_fixture kswhy
kretstack why kswhy_entry -i kswhy_undo -- "${SCENARIOS[@]}" plain >out 2>err
assert_grep '^EIO from kswhy_entry began in or below kswhy_entry' out
assert_grep 'no probed function inside kswhy_entry explains its error; without -i, all are probed' err

kretstack why kswhy_entry -i 'kswhy_*' -- "${SCENARIOS[@]}" swallowed >out 2>err
assert_eq "$(<out)" ''
assert_grep '1 call returned, and none failed' err
assert_grep "try 'kretstack why kswhy_plain'" err
