# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=tests/guest/module/lib.sh
. "$ROOT/tests/guest/module/lib.sh"
