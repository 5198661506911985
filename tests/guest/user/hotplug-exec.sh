# SPDX-License-Identifier: GPL-2.0
# description: an exec on a CPU that is new, or has just come back, does not leave the old program's names
# needs: smp slow

online=/sys/devices/system/cpu/cpu1/online
load
for at_start in 0 1; do
	echo $at_start >$online
	start trace "${OPENS[@]}" --comm app -f json
	hold
	echo 0 >$online
	echo 1 >$online
	# The second taskset is seen to start, on the first CPU. That it becomes app is not.
	taskset 1 taskset 2 app open
	release
	stop
	assert_eq "$(jq -c 'select(.stack) | [.incomplete, (.stack[] | select(.user) | .module)]' out)" \
		'[true,null]' "the user stack, with online=$at_start at the start"
	assert_grep 'lost track of what programs map' err
done
