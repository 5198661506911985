# SPDX-License-Identifier: GPL-2.0
# description: a user's pager and prompt get their keys under why, which still learns what is printed
# needs: slow fast own-boot
# programs: sudo script less python3
# timeout: 600

. "$ROOT/tests/guest/tool/lib-user.sh"
. "$ROOT/tests/guest/answers/lib-recording.sh"
load
add_user
seq 500 >long
cat >session.sh <<'END'
tty >home/tty
tty <&2 >>home/tty
less long
more long
printf 'Password: ' >&2
read -r password </dev/tty
echo "$password" >home/typed
echo printed-on-stdout
cat secret
printf '%2000s\n' "gave up" >&2
exit 1
END

mkfifo keys
TERM=vt100 SHELL=/bin/sh script -qfec "tty >outer; ${AS_USER[*]} \
	./kretstack why --record home/why.ks -o home/answer -- sh session.sh" /dev/null <keys >screen &
exec 3>keys
# press PROMPT KEYS
press() { WAIT=300 wait_until grep -aq -- "$1" screen && printf %b "$2" >&3; }
press 'mlong' q
press '--More--' q
press Password: 'hunter2\n'
assert_status 1 wait $!
assert_eq "$(<home/typed)" hunter2
assert_eq "$(<home/tty)" "$(cat outer outer)"

assert_match "$(head -n 1 home/answer)" '^probably: openat\(2\) failed with EACCES'
assert_grep 'cat-[0-9]+ reported that' home/answer
inflate home/why.ks >blocks
assert_not grep -aq -e printed-on-stdout -e hunter2 -e 'gave up' blocks

# When the tool ends a pager, the answer comes after that has left its screen.
TERM=xterm SHELL=/bin/sh script -qfec "./kretstack why openat -d 20s -- less long absent" /dev/null \
	<keys >screen
assert_match "$(<screen)" $'\e\\[\\?1049l.*openat.* failed with'

as_user sudo ./kretstack why -- cat secret >out 2>err
assert_grep 'the command ran as root; without sudo' err
chmod a+w err
as_user ./kretstack why -- sh -c 'echo reopened >/dev/stderr' 2>err
assert_grep '^reopened$' err
assert_no_grep 'ran as' err
