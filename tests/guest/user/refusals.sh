# SPDX-License-Identifier: GPL-2.0
# description: the module copies user stacks only where they can be sent

# shellcheck source=tests/guest/module/lib.sh
. "$ROOT/tests/guest/module/lib.sh"

load
refused EINVAL 'set user_buffer_kb=64' /dev/kretstack
refused EINVAL 'add do_filp_open user_kb=8' user_buffer_kb
ksclient 'set mode=count user_buffer_kb=64' 'add do_filp_open user_kb=8' >out || true
assert_grep 'user_kb needs .* mode=stream' out
