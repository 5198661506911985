# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source=/dev/null
# Runs the guest test $1. Only reaching its last line leaves the token of success.
set -eEu
shopt -s inherit_errexit
trap '((BASH_SUBSHELL)) || echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR

. "$ROOT/tests/guest/lib.sh"
[[ ! -e ${1%/*}/lib.sh ]] || . "${1%/*}/lib.sh"
cd "$TMP"
[[ -z ${XTRACE-} ]] || set -x
. "$1"
: >/run/passed
