# SPDX-License-Identifier: GPL-2.0
# description: the tool says so when --limit, --duration or a closed pipe ends the command

load
load_fixture ksfix
waits=(sh -c "echo leaf >$FIX/run; exec sleep 600")

tool 0 trace ksfix_leaf -n 1 -- "${waits[@]}"
said '--limit is reached, so the command is ended with SIGTERM'
tool 0 count ksfix_leaf -d 100ms -- "${waits[@]}"
said '--duration has passed, so the command is ended with SIGTERM'
kretstack trace ksfix_leaf -- "${waits[@]}" 2>err | head -n 1 >out
said 'the output was closed, so the command is ended with SIGTERM'
tool 0 trace ksfix_leaf -d 600s -- true
never_said SIGTERM
