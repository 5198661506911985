# SPDX-License-Identifier: GPL-2.0
# description: every function that the kernel lets us probe is probed under a mixed workload
# needs: slow own-boot
# kernels: 6.12
# timeout: 14400

# shellcheck source=tests/guest/abuse/lib-sweep.sh
. "$ROOT/tests/guest/abuse/lib-sweep.sh"

sweep "$TMP"
cat ./*.done >stats
assert_ge "$(grep -c state=armed stats)" 30000
report_sweep "$(wc -l <all)" stats
