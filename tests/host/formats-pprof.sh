# SPDX-License-Identifier: GPL-2.0
# description: pprof reads the profile, with its totals, labels and stacks
# needs: slow
# programs: go python3 jq

. "$ROOT/tests/host/lib-recordings.sh"
both=("$V1" "$RECORDINGS/v1-linux-6.1.ks")
kretstack report "${both[@]}" -f json | jq 'select(.type == "return")' >calls
kretstack report "${both[@]}" -f pprof -o profile.pb.gz

# total FILTER OPTION...: pprof shows the sum that jq finds.
total() {
	assert_match "$(pprof -top -nodefraction 0 "${@:2}" profile.pb.gz 2>&1)" \
		"accounting for $(jq -s "map($1) | add" calls)(ns)?,"
}

total 1
total .duration_ns -sample_index time -unit ns
total 'select(.outcome == "ENOENT") | 1' -tagfocus outcome=ENOENT
total 'select(.host == "web2") | 1' -tagfocus host=web2
total 'select(any(.stack[]; .function == "do_open_execat")) | 1' -focus '^do_open_execat$'
assert_match "$(pprof -traces profile.pb.gz)" ' do_filp_open
 +do_sys_openat2
'
pprof -raw profile.pb.gz >raw 2>err
assert_eq "$(<err)" ""
assert_grep '^calls/count\[dflt\] time/nanoseconds' raw
assert_grep '^Time: 20[2-9]' raw

synthesize "$HOSTILE" "$HOSTILE" "$HOSTILE" | kretstack report - -f pprof >bad.pb.gz
pprof -traces bad.pb.gz >traces
assert_eq "$(grep -cF '<script>alert(1)' traces)" 3 "the host and two frames"
assert_no_grep $'[\e\r]' traces

head -c -20 "$V1" >cut.ks
kretstack report cut.ks -f pprof -o cut.pb.gz
assert_match "$(pprof -top cut.pb.gz)" 'Incomplete: cut.ks was cut short'
