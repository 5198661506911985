# SPDX-License-Identifier: GPL-2.0
# description: a few cycles of load and unload under traffic
# needs: kmemleak

load_cycles 4
