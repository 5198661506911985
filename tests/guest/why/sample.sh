# SPDX-License-Identifier: GPL-2.0
# description: why finds the origin of a few real failures, each of another kind, from the command alone
# needs: debian-modules fast
# kernels: 6.1 6.12
# arch: x86_64
# timeout: 300

. "$ROOT/tests/guest/why/lib-score.sh"

load
read_cases noisy-same-errno probe-own-error route-bad-gateway unshare-unprivileged
score_cases >scores
assert_all_right scores
