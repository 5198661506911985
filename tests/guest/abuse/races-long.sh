# SPDX-License-Identifier: GPL-2.0
# description: readers, writers, rmmod, CPU hotplug and probed modules race at length
# needs: smp slow kmemleak
# timeout: 3600

# shellcheck source=tests/guest/abuse/lib-race.sh
. "$ROOT/tests/guest/abuse/lib-race.sh"
race 15
