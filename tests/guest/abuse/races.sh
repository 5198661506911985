# SPDX-License-Identifier: GPL-2.0
# description: readers, writers, rmmod, CPU hotplug and probed modules race for two rounds
# needs: smp kmemleak
# timeout: 600

# shellcheck source=tests/guest/abuse/lib-race.sh
. "$ROOT/tests/guest/abuse/lib-race.sh"
race 2
