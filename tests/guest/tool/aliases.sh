# SPDX-License-Identifier: GPL-2.0
# description: names that share an address give one record a call

load
load_fixture ksfix
for names in 'ksfix_alias ksfix_aliased' 'ksfix:ksfix_alias*' 'ksfix_aliased ksfix:ksfix_aliased'; do
	# shellcheck disable=SC2086
	tool 0 trace $names -- sh -c "echo alias value=3 >$FIX/run"
	assert_match "$(calls)" '^ksfix_alias(ed)? = 3$'
	said $'tracing 1 function\n'
done
tool 1 trace ksfix_alias ksfix_aliased -x ksfix_aliased

tool 0 trace "${SYS}_getppid" '*_sys_getppid' -- bash -c :
assert_match "$(calls | sort | uniq -c)" "^ +[0-9]+ ${SYS}_getppid = [0-9]+$"
