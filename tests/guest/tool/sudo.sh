# SPDX-License-Identifier: GPL-2.0
# description: for a user only the tracing goes through sudo, and the command stays theirs
# needs: own-boot
# programs: sudo script

. "$ROOT/tests/guest/tool/lib-user.sh"
load
add_user

# The same state, seen with and without the tool.
# shellcheck disable=SC2016
state='id; env | grep -v ^_= | sort; umask; ulimit -n; pwd; cat; cat <&7
	grep -E "^(Cap|Sig[BI])" /proc/self/status; ls /proc/self/fd; exit 3'
observe() {
	assert_status 3 as_user env MINE=1 sh -c 'umask 027; ulimit -n 321; exec "$@"' sh "$@" \
		sh -c "$state" <<<input 7<<<seven 2>err
}
observe >plain
observe ./kretstack trace do_mkdirat -- >traced
assert_grep '^uid=4321.*4322' plain
assert diff -u plain traced

echo do_filp_open >patterns
assert_status 1 as_user ./kretstack trace --from - --errno EACCES -o home/calls -- cat secret \
	<patterns 2>err
said 'cat: secret: Permission denied'
assert_grep '^cat-.* do_filp_open = -13 EACCES' home/calls
assert_eq "$(stat -c '%a %u %g' home/calls)" '600 4321 4321'

# Nor are the files written as root.
assert_status 125 as_user ./kretstack trace do_mkdirat -o secret -- true 2>err
said 'cannot write to secret: Permission denied'
assert_eq "$(<secret)" hidden
assert_status 127 as_user ./kretstack trace do_mkdirat -- no-such-program 2>err

# shellcheck disable=SC2016
as_user bash -c './kretstack trace do_mkdirat -o >(cat) -- mkdir home/private-name; wait $!' >out
assert_calls 'do_mkdirat = 0'
assert_grep 'kretstack' sudo.log
assert_no_grep private-name sudo.log

# start_sleeping: the tool, as $reader, with a command that waits.
start_sleeping() {
	: >err
	"${AS_USER[@]}" ./kretstack trace do_mkdirat -- sleep 600 2>err &
	reader=$!
	wait_until is_tracing "$reader" err
}
start_sleeping
kill -TERM "$reader"
assert_status 143 wait "$reader"
said '0 lost'
start_sleeping
kill -KILL "$reader"
wait_until no_probes

# The password that the tracing takes does not let the command use sudo.
sed -i 's/NOPASSWD: //' /etc/sudoers
chpasswd -c MD5 <<<tester:hunter2
mkfifo keys
SHELL=/bin/sh script -qfec "${AS_USER[*]} ./kretstack trace do_mkdirat -- sudo -n true" /dev/null \
	<keys >screen &
exec 3>keys
wait_until grep -q 'password for tester, to trace the kernel' screen
echo hunter2 >&3
assert_status 1 wait $!
assert_match "$(<screen)" 'tracing 1 function.*a password is required'

: >/etc/sudoers
assert_status 125 as_user ./kretstack trace do_mkdirat -- touch home/ran 2>err
said 'sudo did not start the tracer; the command was not run'
assert_not test -e home/ran
