# SPDX-License-Identifier: GPL-2.0
# description: list shows prototypes and probes nothing, and --from reads it back however it is saved

load
load_fixture ksfix
load_fixture ksodd
tool 0 list 'ksodd:ksodd_*' do_filp_open "${SYS}_close" ksfix_enum
assert_grep '^do_filp_open +# struct file \*do_filp_open\(int dfd, struct filename \*pathname, const struct open_flags \*op\)$' out
assert_grep "^${SYS}_close +# long ${SYS}_close\(unsigned int fd\)$" out
assert_grep '^ksfix_enum +# enum ksfix_colour ksfix_enum\(u64 raw\) \[ksfix\]$' out
assert_grep '^ksodd:ksodd_renamed.isra.0 +# no prototype' out
said 'skipped: ksodd_untraced has no ftrace site'
said '6 functions, 1 skipped'

mv out expected
{ printf '\xef\xbb\xbf# mine\r\n\r\n' && sed 's/^/  /; s/$/ \r/' expected; } >saved
tool 0 list --from saved
assert_eq "$(<out)" "$(<expected)"
tool 0 list '*do_filp_open*' '*oom_kill_process*'
assert_no_grep '\.cold|__pfx_' out
tool 0 list ksfix_leaf -f json
assert_jq '. == [{type: "function", spec: "ksfix_leaf", function: "ksfix_leaf", module: "ksfix",
	functions: 1, ret: "s64", prototype: "long int ksfix_leaf(long int value)"}]' out
