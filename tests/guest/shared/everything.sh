# SPDX-License-Identifier: GPL-2.0
# description: with every function probed for one task, the counts are the workload's own
# needs: fast

# shellcheck source=tests/guest/shared/lib-everything.sh
. "$ROOT/tests/guest/shared/lib-everything.sh"

arm_everything "pid=$BASHPID" follow=1
assert_counts_equal_workload
unload_with_calls_open
