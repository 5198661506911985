# SPDX-License-Identifier: GPL-2.0
# description: why --rerun gives no text from a file that was edited, or is another release's
# needs: slow
# timeout: 600

. "$ROOT/tests/guest/answers/lib-ksline.sh"
load
load_fixture ksline
original=$ROOT/tests/fixture/ksline.c
line=$(marked second)
mkdir right moved tree
cp "$original" right/
{ echo; cat "$original"; } >moved/ksline.c
cp "$original" tree/
printf '%s\n' 'VERSION = 5' 'PATCHLEVEL = 15' 'SUBLEVEL = 1' >tree/Makefile
sed 's/(value) == 2/(value) == 9/' "$original" >edited

# refused REASON OPTION...: the line has its number but no text, and the tool says why.
refused() {
	rerun tests 2 --lines --module-file "$FIXTURES/ksline.ko" "${@:2}"
	assert_grep "^    in ksline_tests, at .*ksline.c:$line$" out
	assert_grep "no source text: .*$1" err
}

mount --bind edited "$original"
trap 'umount "$original"' EXIT
refused 'ksline.c was changed after the build'
refused 'moved/ksline.c is not the file that was compiled' --source moved
refused 'tree/ksline.c is from Linux 5.15.1, and the running kernel from [1-9]' --source tree

# The headers' Makefile has the version that the running kernel was built from.
cp "/lib/modules/$(uname -r)/source/Makefile" tree/ || rm tree/Makefile
for source in right tree; do
	rerun tests 2 --source "$source" --module-file "$FIXTURES/ksline.ko"
	assert_grep "ksline.c:$line: if \(ksline_work\(value\) == 2\)" out
	assert_no_grep 'no source text' err
done
