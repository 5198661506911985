# SPDX-License-Identifier: GPL-2.0
# description: today's tool and kretcat do with the released module all that the release did
# needs: slow release

insmod "$RELEASED_MODULE"
assert_commands_work "$TOOL"

echo chain value=-2 >/sys/kernel/debug/ksfix/run
cp "$KS/trace" expected
assert_grep 'ksfix_leaf = -2 ENOENT' expected
assert_eq "$(kretcat -n)" "$(<expected)"
