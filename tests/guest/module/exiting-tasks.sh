# SPDX-License-Identifier: GPL-2.0
# description: the calls of a task that has already given up its pid are kept

load probes=proc_flush_pid comm=reaped
reaped
has_all() { [[ $(stat_of proc_flush_pid recorded) == 20 ]]; }
wait_until has_all
