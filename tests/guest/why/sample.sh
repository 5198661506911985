# SPDX-License-Identifier: GPL-2.0
# description: why finds the origin of two real failures from the command alone
# needs: debian-modules fast
# kernels: 6.1 6.12
# arch: x86_64
# timeout: 400

. "$ROOT/tests/guest/why/lib-score.sh"

load
read_cases noisy-same-errno probe-own-error
score_cases >scores
assert_all_right scores
