# SPDX-License-Identifier: GPL-2.0
# description: a channel takes 32768 specs and refuses the next
# needs: slow
# kernels: 6.12
# timeout: 1200

load
printf 'absent:f%d\n' {1..32768} >specs
cat specs >"$KS/control"
assert_lines 32768 state=waiting "$KS/stats"
refused ENOSPC 'add absent:last' 32768
