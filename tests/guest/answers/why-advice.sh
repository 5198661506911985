# SPDX-License-Identifier: GPL-2.0
# description: why says what to try when it has no -i, or when the entry function does not fail

load
load_fixture kswhy
kretstack why kswhy_entry -- "${SCENARIOS[@]}" plain >out 2>err
assert_grep '^EIO from kswhy_entry began in or below kswhy_entry' out
assert_grep "add -i 'kswhy:\*'" err

kretstack why kswhy_entry -i kswhy_undo -- "${SCENARIOS[@]}" plain >out 2>err
assert_grep "no probed function inside kswhy_entry explains its error; try adding -i 'kswhy:\*'" err

kretstack why kswhy_entry -i 'kswhy_*' -- "${SCENARIOS[@]}" swallowed >out 2>err
assert_eq "$(<out)" ''
assert_grep '1 call returned, and none failed' err
assert_grep "try 'kretstack why kswhy_plain'" err
