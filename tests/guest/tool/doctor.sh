# SPDX-License-Identifier: GPL-2.0
# description: doctor and the commands name what is switched off, and the remedy mends it

offer_module
tool 0 doctor
assert_no_grep '^(FAIL|note)' <(grep -v ' sharing ' out)
assert_grep '^ok +probe' out
assert_grep '^ok +sharing' out

# diagnosed TEXT: both say it, and the command that they suggest mends it.
diagnosed() {
	tool 1 trace vfs_read
	said "$1"
	tool 1 doctor
	assert_grep "^FAIL .*$1" out
	eval "$(sed -n "s/^FAIL.*; run '\([^']*\)'.*/\1/p" out)"
	tool 0 doctor
}
if has_ftrace_switch; then
	echo 0 >/proc/sys/kernel/ftrace_enabled
	diagnosed 'ftrace is switched off'
fi
echo 0 >/sys/kernel/debug/kprobes/enabled
diagnosed 'kprobes are switched off'
rm /dev/kretstack
diagnosed '/dev/kretstack is missing'
rm /dev/kretstack

assert_status 1 hidden /sys/kernel/debug kretstack read 2>err
said "debugfs is not mounted; run 'mount -t debugfs"
assert_status 1 hidden /sys/kernel/debug kretstack doctor >out
assert_grep '^FAIL +debugfs' out
