# SPDX-License-Identifier: GPL-2.0
# description: errors name the options that were typed

load
tool 1 trace vfs_read --min-time 2h
said '--min-time takes at most'
tool 1 trace vfs_read --buffer 1G
said 'lower --buffer'
never_said buffer_kb
