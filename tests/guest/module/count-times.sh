# SPDX-License-Identifier: GPL-2.0
# description: totals have the time, the greatest time and a histogram that agree

start
ksclient 'set mode=count' 'add ksfix_sleep' start "!echo sleep us=3000 count=4 >$FIX/run" \
	"!echo sleep us=70000 >$FIX/run" 'dump counts' >out
assert_declared out
line=$(grep '^count ' out)
assert_eq "$(field count "$line")" 5
max=$(field max_ns "$line")
sum=$(field total_ns "$line")
assert_ge "$max" 70000000
assert_ge "$sum" $((max + 4 * 3000000))

IFS=';' read -ra buckets <<<"$(field hist "$line")"
calls=0 ceiling=0
for i in "${!buckets[@]}"; do
	calls=$((calls + buckets[i])) ceiling=$((ceiling + (buckets[i] << i)))
	((!buckets[i])) || top=$i
done
assert_eq "$calls" 5
assert_eq $((max >> (top - 1))) 1 "the greatest time's place in the top bucket"
assert_le "$sum" "$ceiling"
assert_ge "$sum" $((ceiling / 2))
