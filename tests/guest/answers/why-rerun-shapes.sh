# SPDX-License-Identifier: GPL-2.0
# description: why --rerun tells tests apart, and says what it could not see
# needs: slow
# programs: addr2line nm
# timeout: 600

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load
load_fixture ksline
lines=(--lines --module-file "$FIXTURES/ksline.ko" -f json)

rerun tests 1 "${lines[@]}"
assert_eq "$(place)" "jump ksline_tests $(marked first)"
rerun tests 3 "${lines[@]}"
assert_eq "$(place)" "jump ksline_tests $(marked cold)"
rerun tests 101 "${lines[@]}"
assert_eq "$(place)" "jump ksline_tests $(marked inlined)"
assert_why '.check.inlined[0].function == "ksline_check_range" and
	(.check_source[0] | startswith("if (ksline_work(value) > 100)"))' out
rerun no_jump 7 "${lines[@]}"
assert_eq "$(place)" "no_jump ksline_no_jump $(marked cmov)"

# The lookup gives the same errno both times.
rerun ignores 1 "${lines[@]}"
assert_eq "$(place)" "jump ksline_ignores $(marked own)"
assert_why '.alternatives == []' out
rerun ignores 3 "${lines[@]}"
assert_eq "$(place)" "jump ksline_lookup $(marked lookup)"
assert_why '.alternatives == []' out

rerun fickle 0
assert_grep 'began in ksline_lookup' out
assert_grep 'the second time it failed differently, with EPERM' out
assert_not kretstack why ksline_tests -i 'ksline:*' --rerun -f json -- \
	sh -c "[ -e once ] || { : >once; echo 1 >$PARAMETERS/tests; }" >out
assert_why '.rerun == "not_repeated" and .tests[-1].left.value == 1' out

# Another test of the same function is another failure, and its values are not shown.
assert_not kretstack why ksline_range -i 'ksline:*' --rerun -f json -- \
	sh -c "value=5; [ -e first ] || { : >first; value=200; }; echo \$value >$PARAMETERS/range" >out
assert_why '.rerun != "jump" and .tests[-1].left.value == 200' out

# But the test of an untraced call's result is not another than that call.
assert_not kretstack why write -i oom_score_adj_write --rerun -f json -- \
	sh -c 'echo high >/proc/self/oom_score_adj' >out
assert_why '(.rerun | IN("jump", "call")) and (.tests[0].text | contains("kstrtoint"))' out

# Without lines there is an offset, which the module's file turns into the same line.
rerun tests 2
offset=$(sed -n 's/.*decided is at ksline_tests+\(0x[0-9a-f]*\).*/\1/p' out)
start=$(nm "$FIXTURES/ksline.ko" | awk '$3 == "ksline_tests" { print $1 }')
assert_contains "$(addr2line -e "$FIXTURES/ksline.ko" -j .text "$(printf %x $((16#$start + offset)))")" \
	"ksline.c:$(marked second)"

# The command is run once unless that is asked for, and the second time as it was the first.
rm runs
assert_not kretstack why ksline_tests -i 'ksline:*' -- \
	sh -c "echo run >>runs; echo 1 >$PARAMETERS/tests" >out 2>err
assert_eq "$(<runs)" run
echo 1 >input
assert_not kretstack why ksline_tests -i 'ksline:*' --rerun -- \
	bash -c "grep '^Sig[BI]' /proc/self/status >>signals; cat >$PARAMETERS/tests" >out <input
assert_eq "$(head -n 2 signals)" "$(tail -n +3 signals)"
assert_grep 'the test that decided' out

# Two tests on one line of the kernel's source.
for name in offset length; do
	assert_not kretstack why fallocate -i vfs_fallocate --rerun -f json -- \
		fails "fallocate-$name" >>answers
done
assert_jq '[.[].check // empty] | length == 2 and .[0].offset != .[1].offset and
	all(.function == "vfs_fallocate")' answers

# For a process that runs already, it waits for the same failure and no other.
start why ksline_tests -i 'ksline:*' --rerun -p $$ -n 1 "${lines[@]}"
assert_not eval "echo 2 >$PARAMETERS/tests"
twice() { (($(grep -c 'kretstack: tracing' err) == 2)); }
wait_until twice
echo 0 >"$PARAMETERS/tests"
assert_not eval "echo 2 >$PARAMETERS/tests"
wait "$tool"
assert_eq "$(place)" "jump ksline_tests $(marked second)"
assert_no_grep ksline /sys/kernel/debug/kprobes/list
