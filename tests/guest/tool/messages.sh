# SPDX-License-Identifier: GPL-2.0
# description: errors name the options that were typed, and a traced reader of the output gets a warning

load
tool 1 trace vfs_read --min-time 2h
said '--min-time takes at most'
tool 1 trace vfs_read --buffer 1G
said 'lower --buffer'
never_said buffer_kb

: >err
kretstack trace vfs_read vfs_write -n 200 2>err | cat >out &
wait_until is_tracing $! err
echo something >file
wait $!
said 'reads this output and is traced too'
