# SPDX-License-Identifier: GPL-2.0
# description: why sees through clean-up, handled and changed errors, recursion, tail calls and interrupts

load
load_fixture kswhy
kretstack why kswhy_entry -i 'kswhy_*' -f json -- "${SCENARIOS[@]}" plain plain followed echoed \
	handled retried own null changed recursive tail interrupted swallowed plain >answers
jq -cs 'map(select(.type == "why")) | sort_by(.time_ns)[]' answers >out

assert_eq "$(paths out | sed 's/kswhy_//g')" "\
3 step=EIO plain=EIO entry=EIO
1 step=EINVAL followed=EINVAL entry=EINVAL
1 step=EINVAL echoed=EINVAL entry=EINVAL
1 step=EIO handled=EIO entry=EIO
1 step=ENOENT retried=ENOENT entry=ENOENT
1 own=ERANGE entry=ERANGE
1 null=ENOMEM entry=ENOMEM
1 changed=ENODEV entry=ENODEV
1 step=ELOOP descend=ELOOP descend=ELOOP descend=ELOOP recursive=ELOOP entry=ELOOP
1 step=EPIPE jump=EPIPE tail=EPIPE entry=EPIPE
1 step=EIO interrupted=EIO entry=EIO
1 step=EIO plain=EIO swallowed=ok entry=ok"

code=''
[[ ! -e /proc/kcore ]] || code=readable
# shellcheck disable=SC2016
assert_jq '
	map(select(.type == "why")) |
	(.[0].path[1] | [.unprobed[].function, .site.function]) ==
		["unprobed_inner", "unprobed_outer", "kswhy_plain"] and
	[.[].path[] | select(.tail_call).function] == ["kswhy_jump", "kswhy_tail"] and
	[.[] | select(.origin.function | test("null|changed")).reason.function] ==
		["kswhy_allocate", "kswhy_step"] and
	($code == "" or all(.guessed == null and .alternatives == [])) and
	all(.function == "kswhy_entry" and .origin.function == .path[0].function and .missed == 0 and
		.origin.stack[0].function == .origin.function and
		([.path[].duration_ns] | . == sort))' out --arg code "$code"
