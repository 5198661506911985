# SPDX-License-Identifier: GPL-2.0
# description: edge-triggered epoll is woken for each batch, not only the first
# timeout: 30

load probes=do_filp_open errors=ENOENT comm=edges
edges "$KS/trace_pipe" >out
assert_lines 3 'do_filp_open = -2 ENOENT' out
