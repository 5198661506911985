# SPDX-License-Identifier: GPL-2.0
# description: a glob on a loaded module gives one record a call, and its init at the next load

load
load_fixture ksnext
start trace 'ksnext:ksnext_[fo]*'
rmmod ksnext
load_fixture ksnext
stop
assert_calls ksnext_{open,open,find}' = -2 ENOENT'
