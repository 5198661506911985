# SPDX-License-Identifier: GPL-2.0
# description: the fast walk agrees with the kernel's on a million calls
# needs: slow fast CONFIG_UNWINDER_ORC
# timeout: 3600

# shellcheck source=tests/guest/abuse/lib-sweep.sh
. "$ROOT/tests/guest/abuse/lib-sweep.sh"

load_fixture ksfix
running_functions | awk 'NR % 6 == 0' >names
verify_unwinder names 1000000
assert_ge "$(grep -c ' recorded=[1-9]' "$KS/stats")" 200
