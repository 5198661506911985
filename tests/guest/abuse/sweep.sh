# SPDX-License-Identifier: GPL-2.0
# description: every function that the kernel lets us probe is probed under a mixed workload
# needs: slow own-boot
# kernels: 6.12
# timeout: 14400

# shellcheck source=tests/guest/abuse/lib-sweep.sh
. "$ROOT/tests/guest/abuse/lib-sweep.sh"

sweep "$TMP"
cat ./*.done >stats
# Each batch has accounted for its names. The unsafe ones are about one in 300.
names=$(wc -l <all)
assert_ge "$names" 40000
assert_ge "$(grep -c state=armed stats)" $((names - names / 200))
assert_ge "$(grep -c ' recorded=[1-9]' stats)" $(($(grep -cxFf all running) * 9 / 10))
report_sweep "$names" stats
