# SPDX-License-Identifier: GPL-2.0
# description: an installed module's types come from its compressed file, and a built-in is named
# needs: debian-modules

load
tool 0 trace dummy:dummy_setup dummy:dummy_dev_init --args -- modprobe dummy numdummies=1
assert_eq "$(calls)" 'dummy_setup(dev="")
dummy_dev_init(dev="dummy0") = 0'

# One with a directory in /sys/module, and one that only modprobe knows.
tool 0 list tcp-cubic:cubictcp_init af-packet:packet_create
assert_grep '^cubictcp_init +# void cubictcp_init\(struct sock \*sk\)$' out
assert_grep '^packet_create +# int ' out
said 'tcp_cubic is built into this kernel'
tool 1 trace 'af_packet:*'
said "af_packet is built into this kernel, which does not record which functions are its own"
