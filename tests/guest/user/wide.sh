# SPDX-License-Identifier: GPL-2.0
# description: counting every function with user stacks fits a small machine
# needs: slow fast own-boot
# kernels: 6.12
# programs: ip
# memory: 512
# timeout: 600

load
tool 0 count '*' --user-stack -f folded -o folded -- sh -c 'ls -l /etc; ip a'
assert_grep '^oom_kill 0$' /proc/vmstat
assert_grep ';do_syscall_64;' folded
assert_match "$(<err)" "calls: $(awk '{ sum += $NF } END { print sum }' folded) recorded"
