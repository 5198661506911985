# SPDX-License-Identifier: GPL-2.0
# description: why leaves alone the stack of a task that still runs, which makes older kernels warn

load
tool 0 why read -i vfs_read -d 1s -- dd if=/dev/zero of=/dev/null bs=200M
said '--duration has passed'
