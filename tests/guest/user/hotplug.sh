# SPDX-License-Identifier: GPL-2.0
# description: programs are followed on a CPU that comes online
# needs: smp slow

online=/sys/devices/system/cpu/cpu1/online
load
echo 0 >$online
start trace "${OPENS[@]}" --comm app -f json
echo 1 >$online
taskset 2 app open stop load="$WORKLOADS/libone.so" &
program=$!
wait_until is_stopped $program
wait_until grep -q '"user"' out
kill -CONT $program
wait $program
stop
assert_match "$(paths)" $'^(incomplete \\[\\]|main load_config)\nmain load enter in_one$'
