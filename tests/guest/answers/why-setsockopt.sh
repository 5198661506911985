# SPDX-License-Identifier: GPL-2.0
# description: why finds the check that refuses a socket option's value

load
assert_status 1 kretstack why "${SYS}_setsockopt" -i '*setsockopt,tcp_sock_set_*' -f json -- \
	"$WORKLOADS/keepcnt" 1000 >out
# Whether the check is a function of its own depends on the kernel.
assert_match "$(paths out)" \
	"^1 (tcp_sock_set_keepcnt=EINVAL )?do_tcp_setsockopt=EINVAL tcp_setsockopt=EINVAL .* ${SYS}_setsockopt=EINVAL\$"
