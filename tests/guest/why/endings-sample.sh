# SPDX-License-Identifier: GPL-2.0
# description: why explains a seccomp kill, a fault and a directory's mode
# needs: debian-modules fast
# kernels: 6.1 6.12 arm64
# programs: python3
# timeout: 600

WHY=$ROOT/tests/guest/why

mkdir saved
"$WHY/collect" -1 -c "$WHY/endings" saved seccomp-kill full-mapping directory-mode
"$WHY/score-endings" saved >scores || fail "$(<scores)"
assert_grep '^right 3;' scores
