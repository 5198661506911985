# SPDX-License-Identifier: GPL-2.0
# description: on a machine with 256 MB, why finds the cause of a failure and loses no call
# needs: own-boot fast
# kernels: 6.1 6.12
# memory: 256
# timeout: 300

load
mkdir -m 700 keys
touch keys/secret
# shellcheck disable=SC2086
assert_status 1 kretstack why -- $NOBODY cat "$TMP/keys/secret" >out 2>err
assert_grep '^openat\(2\) failed with EACCES, which began in generic_permission' out
assert_grep 'may not search the directory ".*keys", which has mode 0700' out
assert_grep 'tracing [0-9]{5} functions' err
assert_grep ' 0 lost$' err
assert_lacks "$(dmesg)" 'Out of memory'
