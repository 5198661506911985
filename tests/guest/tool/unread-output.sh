# SPDX-License-Identifier: GPL-2.0
# description: with its output unread, --duration still disarms and loses nothing, and a signal ends it

load
load_fixture ksfix
mkfifo out
exec {pipe}<>out

start trace ksfix_leaf -d 2s
assert_not disarmed
exec {records}<out {pipe}>&-
scenario leaf count=2000
wait_until disarmed
assert_eq "$(grep -c ' ksfix_leaf = ' <&"$records")" 2000
wait "$reader"

exec {pipe}<>out
start trace ksfix_leaf
scenario leaf count=2000
kill -TERM "$reader"
wait_until grep -q 'the rest of it is lost' err
assert_status 1 wait "$reader"
wait_until no_probes
