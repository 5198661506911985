# SPDX-License-Identifier: GPL-2.0
# description: names are right, or absent, when processes and files are gone before their calls are read

load
cp "$WORKLOADS/app" deleted
cp "$WORKLOADS/libone.so" plugin.so
./deleted stop open &
old=$!
wait_until is_stopped $old
rm deleted

start trace "${OPENS[@]}" -f json
hold
kill -CONT $old
wait $old
app load="$WORKLOADS/libtwo.so" exec="$WORKLOADS/app" thread
app load=./plugin.so
# The same path, inode, size and addresses, but other names.
cat "$WORKLOADS/libtwo.so" >plugin.so
app load=./plugin.so
release
stop
assert_paths 'main load_config' 'main load enter in_two' 'worker load_config' \
	'incomplete [plugin.so]' 'main load enter in_two'
