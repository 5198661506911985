# SPDX-License-Identifier: GPL-2.0
# description: report refuses what is no recording, with the reason, and overwrites nothing

. "$ROOT/tests/host/lib-recordings.sh"

refused() {
	echo precious >out
	assert_status 1 kretstack report "$V1" "$1" -o out "${@:3}" 2>err
	assert_grep "$2" err
	assert_eq "$(<out)" precious
}

: >empty
echo '{"type":"return","function":"do_filp_open"}' >calls.json
{ printf '\x89KRETSTACK\r\n\3\0\0\0' && tail -c +17 "$V1"; } >newer.ks
for view in trace count; do
	refused missing 'cannot read missing: No such file' --view $view
	refused . 'cannot read \.: Is a directory' --view $view
	refused empty 'empty is empty' --view $view
	refused calls.json 'calls.json is not a recording' --view $view
	refused newer.ks 'newer.ks is in recording format 3.*use a newer kretstack' --view $view
done
refused "$V1" 'cannot read debug information from calls.json: .*ELF' --vmlinux calls.json

cp "$V1" copy.ks
assert_status 1 kretstack report copy.ks -o ./copy.ks 2>err
assert_grep 'would overwrite' err
# shellcheck disable=SC2094
assert_status 1 kretstack report - -o copy.ks <copy.ks 2>err
cp "$V1" copy2.ks
assert_status 1 kretstack report -f svg -o copy*.ks 2>err
assert_grep 'copy2?.ks is a recording' err
assert cmp copy.ks "$V1"
assert cmp copy2.ks "$V1"

install -m 644 /dev/null old.txt
(umask 022 && kretstack report "$V1" -o new.txt && kretstack report "$V1" -o old.txt)
assert_eq "$(stat -c %a new.txt old.txt | xargs)" '600 600'

assert_status 1 kretstack report "$V1" -f svg -o /dev/full 2>err
assert_grep 'No space left' err
assert_status 2 kretstack record do_filp_open 2>err
assert_grep 'record needs -o FILE' err
assert_status 2 kretstack count do_filp_open -f svg --interval 1s 2>err
assert_grep 'interval is for text and json' err
