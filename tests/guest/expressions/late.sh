# SPDX-License-Identifier: GPL-2.0
# description: expressions apply to the functions of a module that loads while tracing

load
start trace 'ksmember:*' --arg 'it->name' --where 'it->id == 1'
load_fixture ksmember
visit 3
stop
assert_calls 'ksmember_visit(it->name="/usr/one") = -2 ENOENT'
