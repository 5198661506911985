# SPDX-License-Identifier: GPL-2.0
# description: a later Ctrl-C skips what is left to print, and says how much that was

load
load_fixture ksfix
mkfifo out
exec {pipe}<>out
start trace ksfix_leaf --depth 1
exec {records}<out {pipe}>&-
kill -STOP "$reader"
scenario leaf count=20000
kill -INT "$reader"
kill -CONT "$reader"

# It has taken the first interrupt once it prints, and then blocks on the pipe.
read -r _ <&"$records"
nap 1.1
kill -INT "$reader"
shown=$(($(grep -c '^bash' <&"$records") + 1))
wait "$reader"
assert_le "$shown" 10000
said "$((20000 - shown)) recorded calls were left out after the second interrupt"
