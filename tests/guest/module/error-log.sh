# SPDX-License-Identifier: GPL-2.0
# description: error_log keeps the last sixteen refusals

load
assert_eq "$(<"$KS/error_log")" ''
for i in {10..29}; do
	refused ENOENT "add nothing_$i"
done
assert_eq "$(grep -o 'add nothing_[0-9]*' "$KS/error_log")" "$(printf 'add nothing_%s\n' {14..29})"
