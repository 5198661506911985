# SPDX-License-Identifier: GPL-2.0
# description: readers killed at a hundred points of their lives
# needs: slow kmemleak
# timeout: 1200

kill_readers 100
