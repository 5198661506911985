# SPDX-License-Identifier: GPL-2.0
# description: every machine format and view says in its own data that a recording is not whole
# programs: python3 jq xmllint

. "$ROOT/tests/host/lib-recordings.sh"
cp "$RECORDINGS/v2.ks" whole.ks
head -c -20 whole.ks >cut.ks

for view in trace tree count why inflight; do
	kretstack report cut.ks --view $view -f json >out
	assert_jq 'map(select(.type == "incomplete")) | length == 1 and
		(.[0] | .file == "cut.ks" and .reason == "cut" and .calls > 0)' out
	kretstack report whole.ks --view $view -f json >out
	assert_jq 'all(.type != "incomplete")' out
done

# reason_of FILE
reason_of() { kretstack report "$1" -f json | jq -r 'select(.type == "incomplete") | .reason'; }
synthesize host function caller 2 >good.ks
{ head -c -30 good.ks && head -c 4096 /dev/zero; } >zeroes.ks
assert_eq "$(reason_of zeroes.ks)" damaged
RECORDED=3000 synthesize host function caller 2 >gap.ks
assert_eq "$(reason_of gap.ks)" lacks_calls
cat good.ks good.ks >twice.ks
assert_eq "$(reason_of twice.ks)" goes_on
head -c 16 good.ks >header.ks
assert_eq "$(reason_of header.ks)" cut
python3 -B "$ROOT/tests/host/excess.py" long-stack
assert_eq "$(kretstack report long-stack.ks -f json | tail -1 | jq -r .reason)" refused

# The file's name is text in each format, and the mark changes no sum.
name=${HOSTILE//\//}
head -c -20 good.ks >"$name"
kretstack report "$name" good.ks -f folded >stacks
assert_grep '^<incomplete recording>;[^;]* was cut short[^;]* 0$' stacks
assert_eq "$(grep -v '^<incomplete' stacks)" 'caller;function;ENOENT 4000'
flamegraph stacks >graph.svg 2>err
assert_eq "$(<err)" ''
assert_grep 'all \(4,000 samples' graph.svg

kretstack report "$name" good.ks -f svg -o own.svg
assert_match "$(xpath 'string(//text[@class="incomplete"])' own.svg)" '^Incomplete: a;b.* was cut short'
kretstack report cut.ks{,,,,,,} -f svg -o many.svg
assert_eq "$(xpath 'string(//text[@class="incomplete"][5])' many.svg)" 'Incomplete: and so for 3 more'

kretstack report "$name" -f pprof | zcat >profile
assert grep -aq 'Incomplete: .* was cut short' profile

for view in trace tree; do
	kretstack report "$name" cut.ks --view $view -f perfetto >timeline
	assert_jq '.[0].traceEvents | map(select(.cat == "incomplete") | [.ph, .s, .args.reason]) ==
		[["i", "g", "cut"], ["i", "g", "cut"]]' timeline
done

for format in folded svg perfetto; do
	assert_lacks "$(kretstack report good.ks -f $format)" incomplete
done
