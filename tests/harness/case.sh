# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null
# usage: bash case.sh HELPERS TEST
# Only reaching the test's last line leaves the token of success.
set -eEu
shopt -s inherit_errexit
trap '((BASH_SUBSHELL)) || echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

. "$1"
[[ ! -e ${2%/*}/lib.sh ]] || . "${2%/*}/lib.sh"
cd "$TMP"
[[ -z ${XTRACE-} ]] || set -x
. "$2"
: >"${TEST_STATE:-/run}/passed"
