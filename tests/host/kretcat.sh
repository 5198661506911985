# SPDX-License-Identifier: GPL-2.0
# description: kretcat builds from libc alone, skips what it does not know, and refuses damage
# programs: python3

make -s -C "$ROOT/tools" O="$TMP/alone" PKG_CONFIG=false WERROR=1 kretcat
assert_contains "$(LC_ALL=C readelf -d alone/kretcat)" 'no dynamic section'
cc -g -fsanitize=address,undefined -fno-sanitize-recover=all -I"$ROOT/include" -o checked \
	"$ROOT/tools/kretcat.c"

python3 "$ROOT/tests/host/kretcat-streams.py"
expected='sh-6 [001] 0.000003: f("a\n") = -2 ENOENT (2.500 us)
 => f
[LOST 3 RECORDS]'
assert_eq "$(alone/kretcat plain)" "$expected"
assert_eq "$(./checked grown)" "$expected"
assert_eq "$(dd if=grown bs=3 status=none | ./checked -)" "$expected"

# refused FILE TEXT
refused() {
	assert_status 1 ./checked "$1" >out 2>err
	assert_match "$(<err)" "^checked: [^"$'\n'"]*$2[^"$'\n'"]*$"
}
refused version 'has version 2'
refused undescribed 'uses stack 8'
refused name 'too short'
refused string 'too short'
refused size 'a record has 0 bytes'
refused cut 'ends in the middle of a record'
refused /dev/null 'not a stream'
refused "$ROOT/tests/recordings/v1.ks" "'kretstack report' reads recordings"
refused absent 'No such file'
assert_status 1 ./checked plain >/dev/full
assert_status 2 ./checked plain plain
