# SPDX-License-Identifier: GPL-2.0
# description: without sharing the tool says that it uses kretprobes, and refuses a wide pattern

load share=0
load_fixture ksfix
tool 0 trace ksfix_leaf ksfix_inner -- sh -c "echo chain value=4 >$FIX/run"
assert_calls ksfix_{leaf,inner}' = 4'
said 'each function gets a kretprobe of its own, as '

tool 1 count '*e*'
said 'functions would take minutes to arm and to remove'
said '--attach kretprobe'
tool 1 trace ksfix_leaf --attach shared
said 'leave out --attach shared'
tool 0 doctor
assert_grep '^note +sharing' out
