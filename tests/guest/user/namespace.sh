# SPDX-License-Identifier: GPL-2.0
# description: a file in another mount namespace is not taken for the host's of the same path

load
mkdir dir
cp "$WORKLOADS/libone.so" dir/plugin.so
# shellcheck disable=SC2016
inside=(unshare -m sh -c 'mount -t tmpfs none dir && cp "$0" dir/plugin.so && exec "$@"'
	"$WORKLOADS/libtwo.so" app)
is_held() { [[ $(ls -l "/proc/$reader/fd") == *plugin.so* ]]; }

# The namespace ends with its process, so the file must have been opened by then.
start trace "${OPENS[@]}" --comm app -f json
"${inside[@]}" keep=dir/plugin.so stop load=dir/plugin.so &
contained=$!
wait_until is_stopped $contained
wait_until is_held
hold
kill -CONT $contained
wait $contained
app load=dir/plugin.so
release
stop
assert_paths 'main load enter in_two' 'main load enter in_one'

start trace "${OPENS[@]}" --comm app -f json
hold
"${inside[@]}" load=dir/plugin.so
release
stop
assert_paths 'incomplete [plugin.so]'
