# SPDX-License-Identifier: GPL-2.0
# description: each limit is reached, and what is past it is refused by name

start maxactive=1 buffer_kb=8
printf -v line '%-4096s' 'add ksfix_leaf'
control "$line"
refused E2BIG "$line " 4096

control 'add ksfix_args args=u8,u8,u8,u8,u8,u8,u8,u8'
refused E2BIG 'add ksfix_inner args=u8,u8,u8,u8,u8,u8,u8,u8,u8' 8

pids=
for _ in {1..64}; do
	nap 600 &
	pids+=$!,
done
control "add ksfix_inner pid=${pids%,}"
refused E2BIG "add ksfix_outer pid=$pids$$" 64

for _ in {1..64}; do
	exec {channel}<>/dev/kretstack
done
assert_not ksclient 2>error
assert_contains "$(<error)" "${MESSAGES[ENOSPC]}"
exec {channel}>&-
assert ksclient >/dev/null
