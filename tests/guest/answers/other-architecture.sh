# SPDX-License-Identifier: GPL-2.0
# description: a recording of why gives the same answer on arm64 as on the x86-64 of the host's test
# arch: arm64

. "$ROOT/tests/recordings/answers.sh"
assert_recorded_answers
