# SPDX-License-Identifier: GPL-2.0
# description: with every function probed, walks and remembered paths agree with the kernel's unwinder
# needs: smp slow own-boot icount
# timeout: 1800

# shellcheck source=tests/guest/shared/lib-everything.sh
. "$ROOT/tests/guest/shared/lib-everything.sh"

verify_everything
