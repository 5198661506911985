# SPDX-License-Identifier: GPL-2.0
# description: why suggests --rerun only where a second run can fail again and can add something
# needs: CONFIG_PROC_KCORE

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load

# Its probe fails on a value in memory, but a second insmod could only give EEXIST.
assert_not kretstack why finit_module -i 'really_probe,platform_probe,ksprobe:*' -- \
	sh -c "insmod $FIXTURES/ksprobe.ko; exit 1" >out 2>err
assert_grep '^finit_module\(2\) succeeded, but in it .* began in (or below )?ksprobe_probe' out
assert_no_grep 'rerun' err

load_fixture ksline
ask -- together:1000
assert_grep ' --rerun finds the values that are missing, by running the command a second time' err
ask -- range:1000
assert_no_grep 'rerun' err

rerun always 0 -f json
assert_why '.rerun == "always" and .check.function == "ksline_always"' out
assert_eq "$(<runs)" run 'the runs of a command that has nothing to probe'
