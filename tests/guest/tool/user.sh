# SPDX-License-Identifier: GPL-2.0
# description: root runs the command as --user, and under sudo the files are the invoking user's
# needs: own-boot

. "$ROOT/tests/guest/tool/lib-user.sh"
load
add_user

# shellcheck disable=SC2016
tool 1 trace do_filp_open --errno EACCES --user tester -- sh -c 'id; echo $HOME $USER; cat secret'
assert_grep '^uid=4321\(tester\) gid=4321\(tester\) groups=4321\(tester\),4322\(testers\)$' out
assert_grep "^$TMP/home tester\$" out
assert_calls 'do_filp_open = -13 EACCES'
tool 2 trace do_filp_open --user no-such-user -- true
said '--user takes the name or number of a user'
tool 2 trace do_filp_open --user tester
said '--user needs a COMMAND'

install -m 666 /dev/null old.txt
SUDO_UID=4321 SUDO_GID=4322 tool 0 tree mkdir -i do_mkdirat -o old.txt --record new.ks -- true
assert_eq "$(stat -c '%a %u %g' old.txt new.ks | xargs)" '600 4321 4322 600 4321 4322'
