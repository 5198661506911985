# SPDX-License-Identifier: GPL-2.0
# description: the frames of Debian's own programs are those that strace finds
# programs: strace
# needs: fast

# In these position-independent files, the offsets that strace prints are also the addresses.
command=(sed -n p /no/such/file)
assert_status 2 strace -k -o theirs -P /no/such/file -e trace=openat "${command[@]}"
sed -nE 's/^ > ([^(]*)\(.*\[(0x[0-9a-f]+)\]$/\2 \1/p' theirs >expected
assert_ge "$(wc -l <expected)" 8 "the number of strace's frames"

load
tool 2 trace "${SYS}_openat" --user-stack --args -f json -- "${command[@]}"
jq -r 'select(.args[1].value == "/no/such/file") | .stack[] | select(.user) |
	"\(.address) \(.module)"' out >found
assert_eq "$(<found)" "$(<expected)"
