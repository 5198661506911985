# SPDX-License-Identifier: GPL-2.0
# description: a module that is built in has its functions probed, and its globs refused

load comm=none
control printk:do_syslog 'add no-such_module:probe'
assert_stats printk:do_syslog state=armed
assert_not control 'add printk:do_*' 2>/dev/null
assert_grep 'built' "$KS/error_log"
refused EEXIST 'add no_such-module:probe'
