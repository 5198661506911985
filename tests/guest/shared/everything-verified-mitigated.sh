# SPDX-License-Identifier: GPL-2.0
# description: the walks also agree where returns and indirect calls go through thunks
# needs: smp slow own-boot icount debian-modules
# kernel-args: mitigations=auto pti=on spectre_v2=retpoline retbleed=unret,force
# arch: x86_64
# timeout: 1800

# shellcheck source=tests/guest/shared/lib-everything.sh
. "$ROOT/tests/guest/shared/lib-everything.sh"

assert_grep 'Mitigation: Retpolines' /sys/devices/system/cpu/vulnerabilities/spectre_v2
verify_everything
