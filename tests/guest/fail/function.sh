# SPDX-License-Identifier: GPL-2.0
# description: fail FUNCTION skips the chosen calls of the command, and refuses what cannot fail so
# timeout: 300

load
assert_status 0 kretstack fail do_mkdirat --errno ENOSPC --nth 2 --may-crash -f json -- mkdir one two three >out 2>err
assert_grep "two.*No space left on device" err
assert_eq "$(echo */)" 'one/ three/' 'the directories'
assert_jq '.[0] | .type == "trial" and .function == "do_mkdirat" and .faults == 1 and .status == 1 and .findings == [] and
	(.stack[1].function | test("sys_mkdir|do_syscall"))' out

assert_status 0 kretstack fail vfs_write --where 'count == 3' --may-crash -- \
	sh -c 'echo a >a; echo bb >b; echo cc >c' >out 2>err
assert_eq "$(cat a b c)" a 'what was written'
assert_grep '^2 calls of vfs_write failed, and the command exited with status 1$' out

assert_status 4 kretstack fail do_rmdir --may-crash -f junit -- true >out 2>err
assert_grep '<skipped message="the command did not make the call"/>' out

# It leaves out a call that cannot fail: the fixture has one with __GFP_NOFAIL, of 24 bytes, and does not check it.
load_fixture ksfault
kmalloc=$(grep -woE -m1 '__kmalloc_cache_noprof|kmalloc_trace' /proc/kallsyms | head -n 1)
assert_status 4 kretstack fail "$kmalloc" --where 'size == 24 && arg2 >= 32768 && arg2 < 65536' --may-crash -- \
	sh -c 'echo >/dev/ksfault' >out 2>err

assert_status 125 kretstack fail fput --may-crash -- touch ran 2>err
assert_grep 'fput returns void' err
assert_status 125 kretstack fail do_filp_open --may-crash -- touch ran 2>err
assert_grep 'do_filp_open may fail with an errno or with NULL' err
assert_not test -e ran

for command in 'fault 1:1' 'fault -12' 'fault -12:1:3' 'fault -5000:1' 'add vfs_read fail=1 scope=root'; do
	ksclient "$command" >out || true
	assert_grep '^refusal error=EINVAL' out
done
assert_not control 'add vfs_read fail=1' 2>/dev/null
