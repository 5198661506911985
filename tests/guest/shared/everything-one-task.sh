# SPDX-License-Identifier: GPL-2.0
# description: every function is probed for one task, under all kinds of work
# needs: smp slow own-boot icount kmemleak
# programs: perf
# timeout: 1800

# shellcheck source=tests/guest/shared/lib-everything.sh
. "$ROOT/tests/guest/shared/lib-everything.sh"

stress_everything "pid=$BASHPID" follow=1
