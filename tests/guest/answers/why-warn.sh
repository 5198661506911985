# SPDX-License-Identifier: GPL-2.0
# description: why finds a test that is inside WARN_ON(), WARN_ON_ONCE() or WARN()
# needs: CONFIG_PROC_KCORE own-boot

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load
load_fixture ksline

# These warnings are planted, and no other may be in the log.
echo 0 >/proc/sys/kernel/panic_on_warn
dmesg -n 1
ask -f json -- warns:11 warns:22 warns:22 warns:33
dmesg -c | grep -E 'WARNING:|BUG:' >log
dmesg -n 5
echo 1 >/proc/sys/kernel/panic_on_warn
assert_eq "$(grep -c ksline_warns log) of $(wc -l <log)" '3 of 3' 'the warnings'

# The second WARN_ON_ONCE() says nothing, which keeps it apart from the first.
assert_eq "$(tests out)" "\
1 warns: 0 warns 11 == 11
1 warns: 0 warns 22 == 22
1 warns: 0 warns 22 == 22
1 warns: 0 warns 33 == 33"
