# SPDX-License-Identifier: GPL-2.0
# description: task names and strings cannot break a line or reach the terminal

# A program's name is its task's.
hostile=$'x\n => fake\e[m'
ln -s /bin/sh "$hostile"

start probes=ksfix_string args=str
printf 'a"b\\c\t\n\033[2J\377' >bytes
"./$hostile" -c "printf %s \"\$(cat bytes)\" >$FIX/string"
named ' => fake' fix bad_strings
read_records
assert_contains "${heads[0]}" 'x\n => fake\e[m-'
assert_eq "${results[0]}" 'ksfix_string("a\"b\\c\t\n\e[2J\xff") = 12'
assert_whole "${stacks[0]}" ksfix_string
assert_contains "${heads[1]}" '\x20=> fake-'

control ksfix_block
"./$hostile" -c "echo block >$FIX/run" &
wait_until is_blocked 1
assert_not control $'add no\e[2Jthing' 2>/dev/null
cat "$KS"/{trace,inflight,error_log} >all
release
assert_no_grep '^ => fake' all
LC_ALL=C assert_no_grep '[^ -~]' all
