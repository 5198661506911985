# SPDX-License-Identifier: GPL-2.0
# description: a module with no file to be found is waited for, and followed through reloads

load
start trace 'ksnext:ksnext_[fo]*' -x ksnext_open ksnext:ksnext_setup
said 'module ksnext is not loaded yet'
never_said 'read as auto'
for _ in 1 2; do
	load_fixture ksnext
	rmmod ksnext
done
stop
assert_calls ksnext_{find,setup,find,setup}' = -2 ENOENT'

tool 0 trace no-such-module:f -d 1ms
said 'no_such_module:f was still waiting for its module'
