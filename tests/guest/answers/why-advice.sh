# SPDX-License-Identifier: GPL-2.0
# description: why says when -i may have left out the origin, or when the entry function does not fail

load
load_fixture kswhy
kretstack why kswhy_entry -i kswhy_undo -- "${SCENARIOS[@]}" plain >out 2>err
assert_grep '^kswhy_entry failed with EIO, which began in or below kswhy_entry' out
assert_grep 'kswhy_entry may have got the error from a function that -i or --exclude left out' err

kretstack why kswhy_entry -i 'kswhy_*' -- "${SCENARIOS[@]}" swallowed >out
assert_grep '^kswhy_entry succeeded, but in it kswhy_plain .* failed with EIO, which began in kswhy_step' out

kretstack why kswhy_entry -i 'kswhy_*' --errno ENOENT -- "${SCENARIOS[@]}" crowded >out 2>err
assert_no_grep 'failed with' out
assert_grep '1 call returned, and none failed' err
assert_grep 'something failed inside a call that succeeded; --all explains it' err
