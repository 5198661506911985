# SPDX-License-Identifier: GPL-2.0
# description: 200 cycles of load and unload under traffic
# needs: slow kmemleak
# timeout: 1800

load_cycles 200
