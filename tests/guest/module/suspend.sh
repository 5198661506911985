# SPDX-License-Identifier: GPL-2.0
# description: calls in the last stage of a suspend are counted and not hooked; outer ones return
# needs: own-boot CONFIG_PM_DEBUG CONFIG_ACPI_SLEEP
# arch: x86_64

# This goes through every stage of a suspend but the sleep itself.
load_fixture kssleep
echo core >/sys/power/pm_test
echo 0 >/sys/module/suspend/parameters/pm_test_delay
echo deep >/sys/power/mem_sleep

for attach in kretprobe shared; do
	load probes=pm_suspend,syscore_suspend ret=int attach=$attach
	echo mem >/sys/power/state
	assert_results 'pm_suspend = 0'
	assert_stats syscore_suspend calls=1 missed_nested=1 unreturned=0
	unload
done
