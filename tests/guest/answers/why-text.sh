# SPDX-License-Identifier: GPL-2.0
# description: why prints one stack, with a value and a time at each probed frame

load
load_fixture kswhy
kretstack why kswhy_entry -i 'kswhy_*' -- "${SCENARIOS[@]}" plain plain >out

assert_eq "$(sed -E 's/\+0x[^ ]*//; s/\([0-9.]+ .?s\)/(T)/; s/-[0-9]+ \[[0-9]+\]//; 7q' out)" "\
EIO from kswhy_entry began in or below kswhy_step
2 calls, the first by sh
 => kswhy_step [kswhy] = -5 EIO (T)
 => unprobed_inner [kswhy]
 => unprobed_outer [kswhy]
 => kswhy_plain [kswhy] = -5 EIO (T)
 => kswhy_entry [kswhy] = -5 EIO (T)"
assert_grep '^ => vfs_write\+' out
assert_no_grep '^note' out

# Only the line of the origin's start is known, and that is not where it failed.
kretstack why kswhy_entry -i 'kswhy_*' -l --module-file "$FIXTURES/kswhy.ko" -- \
	"${SCENARIOS[@]}" plain >out
assert_grep '^ => kswhy_step \[kswhy\] = -5 EIO' out
assert_grep '^ => kswhy_plain.* at .*kswhy.c:[0-9]+ = -5 EIO' out
