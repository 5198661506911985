# SPDX-License-Identifier: GPL-2.0
# What the tests of limits share.

excess() { python3 -B "$ROOT/tests/host/excess.py" "$@"; }

# capped ARGUMENT...: the tool, with 700 MB and 8 seconds of CPU time.
capped() { (ulimit -v 716800 -t 8 && exec timeout 100 kretstack "$@"); }

# refused NAME REASON [OPTION...]
refused() {
	[[ -e $1.ks ]] || excess "$1"
	assert_status 1 capped report "$1.ks" "${@:3}" >/dev/null 2>err
	assert_grep "^kretstack: cannot .*$2" err
}
