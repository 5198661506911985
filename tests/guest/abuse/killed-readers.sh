# SPDX-License-Identifier: GPL-2.0
# description: readers that are killed leave no probe, and the next reader works
# needs: kmemleak

kill_readers 3
