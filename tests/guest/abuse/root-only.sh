# SPDX-License-Identifier: GPL-2.0
# description: neither a user nor the root of a user namespace gets in
# programs: setpriv unshare

opens_for() { "${@:2}" sh -c ": <$1" 2>/dev/null; }

as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
load probes=vfs_read
for file in "$KS"/*; do
	mode=400
	[[ $file != */control ]] || mode=600
	assert_eq "$(stat -c %a:%u "$file")" "$mode:0" "the mode of $file"
done
assert_eq "$(stat -c %a:%u /dev/kretstack)" 600:0

for file in /dev/kretstack "$KS"/{control,trace}; do
	assert opens_for "$file" env
	assert_not opens_for "$file" "${as_nobody[@]}"
	assert_not opens_for "$file" "${as_nobody[@]}" unshare --map-root-user
	# These two own the files, and lack only the capability.
	assert_not opens_for "$file" unshare --map-root-user
	assert_not opens_for "$file" setpriv --bounding-set=-sys_admin
done
