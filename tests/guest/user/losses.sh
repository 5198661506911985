# SPDX-License-Identifier: GPL-2.0
# description: a copy that finds no room, and mappings that were missed, are shown and counted

load
start trace "${OPENS[@]}" --user-buffer 16K --comm app -f json
hold
app repeat=10
release
wait_until grep -q incomplete out
app open
stop
assert_eq "$(paths | uniq -c | xargs)" '4 main repeat load_config 6 incomplete 1 main load_config'
said '6 recorded without user frames'
said '11 recorded'

# The second library takes the place of the first while perf's buffer is full.
start trace "${OPENS[@]}" --comm app -f json
hold
taskset 1 app load="$WORKLOADS/libone.so" map=4000 load="$WORKLOADS/libtwo.so" stop open &
program=$!
wait_until is_stopped $program
release
wait_until grep -q incomplete out
kill -CONT $program
wait $program
stop
assert_paths 'main load enter in_one' 'incomplete []' 'main load_config'
said 'lost track of what programs map'
