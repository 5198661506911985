# SPDX-License-Identifier: GPL-2.0
# description: why finds the origin of three real failures, and the test and values of one
# needs: debian-modules fast
# kernels: 6.1 6.12 arm64
# programs: python3 addr2line
# timeout: 600

WHY=$ROOT/tests/guest/why

mkdir saved
"$WHY/collect" -1 saved noisy-same-errno probe-own-error fallocate-length
"$WHY/score" -n -s saved >scores || fail "$(<scores)"
assert_grep '^right +one-run values fallocate-length ' scores
assert_grep '^function 3 of 3;' scores
