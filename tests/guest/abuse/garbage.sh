# SPDX-License-Identifier: GPL-2.0
# description: random bytes as commands are refused and change nothing

start probes=ksfix_leaf
before=$(<"$KS/control")
awk 'BEGIN { srand(1); for (i = 0; i < 40000; i++) printf "%c", int(rand() * 256) }' >bytes
for file in "$KS/control" /dev/kretstack; do
	while IFS= read -r line; do
		printf '%s\n' "add ksfix_inner $line=" || true
	done <bytes >"$file" 2>>errors
	assert_not dd if=bytes "of=$file" bs=40000 status=none 2>/dev/null
done
assert_ge "$(wc -l <errors)" 200
assert_eq "$(<"$KS/control")" "$before"
LC_ALL=C assert_no_grep '[^ -~]' "$KS/error_log"
