# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=tests/guest/tool/lib.sh
. "$ROOT/tests/guest/tool/lib.sh"

# shellcheck disable=SC2034
OPENS=(do_filp_open --errno ENOENT --user-stack)

# paths: for each call in the JSON, a line with its frames outside the C library, outermost
# first, or with nothing if the dynamic linker made it. A frame without a name shows as its file.
paths() {
	jq -r 'select(.stack) | (if .truncated then ["truncated"] elif .incomplete then ["incomplete"]
		else [] end) + ([.stack[] | select(.user)] | reverse | select(.[-1].module // "" |
		test("/ld-") | not) | map(select(.module // "" | test("/libc.so") | not) |
		.function // "[\(.module // "" | sub(".*/"; ""))]") - ["_start"]) | join(" ")' out
}

# assert_paths PATH...
assert_paths() { assert_eq "$(paths)" "$(printf '%s\n' "$@")" 'the paths'; }

is_stopped() { [[ $(<"/proc/$1/stat") == *') T '* ]]; }

# hold: keep the tool from reading anything until "release".
# shellcheck disable=SC2154
hold() { kill -STOP "$reader" && wait_until is_stopped "$reader"; }
release() { kill -CONT "$reader"; }
