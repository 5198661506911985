# SPDX-License-Identifier: GPL-2.0
# description: the released tool works with today's module
# needs: slow release

load
assert_commands_work "$RELEASED_TOOL"
