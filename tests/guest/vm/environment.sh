# SPDX-License-Identifier: GPL-2.0
# description: a guest has what the tests rely on, and no network but loopback
# programs: jq unshare

assert_eq "$(ls /sys/class/net)" lo "network devices"
assert test -r /sys/kernel/btf/vmlinux
assert_grep '^CONFIG_KRETPROBES=y' "/boot/config-$(uname -r)"
assert unshare --user --pid --mount --fork true
echo '{"a":1}' >json
assert_jq '.[0].a == 1' json
