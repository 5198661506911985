# SPDX-License-Identifier: GPL-2.0
# description: one run gives the deciding test with its values, goes into callees, and keeps tests apart
# needs: CONFIG_PROC_KCORE CONFIG_KALLSYMS_ALL

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load
load_fixture ksline

ask -f json --record why.ks -- range:1000 range:5 range:1000 together:1000 null:8 changes:12 \
	always:0 memory:300
# A compiler may test it either way.
assert_eq "$(tests out | grep -v always | sed 's/8 >= 8/8 > 7/')" "\
1 changes: 0 changes -34 == -34; 1 parse 12 > 9
1 null: 0 null 0x0 == 0x0; 1 find 8 > 7
1 open: 
1 range: 0 range 5 == 5
1 together: 0 together 1000 > null; 0 together false == false; 1 allowed 1000 != 77
2 range: 0 range 1000 > 127"
assert_jq 'map(select(.type == "why")) | all(if .origin.function == "ksline_open" then
		(has("check") or has("tests") | not) and (.candidates | length == 2 and
			all(.check == .tests[-1].check)) and
			([.candidates[].tests[-1].right.value] | sort) == [2, 10]
	else
		.check == (.tests | map(select(.depth == 0))[-1].check) and (has("candidates") | not)
	end)' out
assert_grep ' --rerun finds the test that failed' err

# A report has no BTF, and gives the same names.
kretstack report why.ks --view why -f json >again
assert_eq "$(grep '"type":"why"' again)" "$(grep '"type":"why"' out)"

kretstack report why.ks --view why --all >text
assert_grep '^  because value \(1000\) > 127$' text
assert_grep '^  because value \(1000\) > (ksline_limit|\*\(ksline_limit\+0\)), and ksline_allowed\(.*\) = false$' text
assert_grep '^    in ksline_allowed, because value \(1000\) != 77$' text
assert_grep '^    in ksline_find, because index \(8\) (> 7|>= 8)$' text
assert_grep '^  because of one of these:$' text
assert_grep '^    device->errors > 10, at ksline_open\+0x[0-9a-f]+ \[ksline\]$' text
assert_grep '^  it made no test, and can only give this errno, at ksline_always' text
assert_grep '^2 calls, one by sh-.*: ksline_set\(text=<5 bytes withheld>' text
assert_no_grep 'called at|after the call' text

kretstack report why.ks --view why -v >text
assert_grep '^ +2  ksline_set .*EINVAL from ksline_range \[ksline\]: value \(1000\) > 127, at ' text
assert_grep '^ +1  ksline_set .*EINVAL from ksline_range \[ksline\]: value = 5, at ' text
assert_grep '^ +1  ksline_set .*ENODEV from ksline_null \[ksline\]$' text
