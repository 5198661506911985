# SPDX-License-Identifier: GPL-2.0
# description: recordings of two hosts and kernels merge by name, and their calls by time
# programs: jq

. "$ROOT/tests/host/lib-recordings.sh"
other=$RECORDINGS/v1-linux-6.1.ks
opens='map(select(.outcome == "ENOENT" and .stack[1].function == "do_sys_openat2"))'

kretstack report "$V1" "$V1" --view count -f json >same
assert_jq "$opens"' | map([.count, .stack[1].offset]) == [[4, 171]]' same

kretstack report "$V1" "$other" --view count -f json >mixed 2>err
assert_jq "$opens"' | map([.count, .stack[1].offset]) == [[4, null]]' mixed
assert_jq 'map(select(.type == "stats") | .host) | unique == ["web1", "web2"]' mixed
assert_grep '48 calls: 44 recorded' err

# web1 was recorded first.
kretstack report "$other" "$V1" >calls
assert_eq "$(grep ' = ' calls | cut -d: -f1 | uniq -c | xargs)" '22 web1 22 web2'
