# SPDX-License-Identifier: GPL-2.0
# description: why --rerun reads operands in memory and settles the origin, and a recording keeps that
# needs: CONFIG_PROC_KCORE slow

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load
load_fixture ksline

ask --rerun --record memory.ks -- memory:112
assert_grep '^  because device->errors \(12\) > 10$' out
assert_eq "$(kretstack report memory.ks --view why)" "$(<out)"
kretstack report memory.ks --view why --errno EBUSY -f json >object
assert_why '.rerun == "jump" and (.tests | length == 1) and
	.tests[0].left == {value: 12, name: "device->errors"}' object
kretstack report memory.ks --view why --no-rerun -f json >object
assert_why '(has("rerun") | not) and (.candidates | length == 2)' object

ask --rerun -f json -- together:1000
assert_eq "$(tests out)" '1 together: 0 together 1000 > 64; 0 together false == false; 1 allowed 1000 != 77'

# One run cannot tell these apart, so for one of them the second run moves the origin.
for origin in 0:lookup 1:either; do
	echo "${origin%:*}" >"$PARAMETERS/busy"
	ask --rerun --record either.ks -f json -- either:1
	assert_why ".settled and .alternatives == [] and .origin.function == \"ksline_${origin#*:}\" and
		.check.function == .origin.function" out
	assert_eq "$(kretstack report either.ks --view why -f json | grep '"type":"why"')" \
		"$(grep '"type":"why"' out)"
done
kretstack report either.ks --view why --no-rerun -f json >object
assert_why '(.alternatives | length == 1) and (has("settled") | not)' object
