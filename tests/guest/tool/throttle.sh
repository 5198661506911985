# SPDX-License-Identifier: GPL-2.0
# description: only the run that hogs a CPU ends, with its totals and a remedy; a COMMAND may hog
# needs: slow

load_fixture ksfix
load
heavy=(--unwinder kernel ksfix_recurse)
hog="while :; do echo depth frames=100 count=3 >$FIX/run; done"

start count ksfix_repeat
mv err light.err
mv out light.out
light=$reader
start count "${heavy[@]}" -f json
sh -c "$hog" &
hogger=$!
assert_status 1 wait "$reader"
kill $hogger
said 'tracing has stopped itself: the probes took over 50% of a CPU for 5 s'
said 'raise --max-cpu'
said 'an unknown number lost'
assert_jq '(map(select(.type == "count").count) | add > 100) and
	any(.type == "blind" and (.reason | test("stopped early")))' out

kill -INT "$light"
wait "$light"
assert_lacks "$(<light.err)" stopped

# An answer that rests on every call says why it is unsure.
start leaks ksfix_recurse --ret ptr --free ksfix_repeat --unwinder kernel
sh -c "$hog" &
assert_not wait "$reader"
kill $!
assert_grep '^note: tracing stopped early to spare the CPU$' out

tool 124 count "${heavy[@]}" -- timeout 6.5 sh -c "$hog"
never_said stopped
