# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=tests/guest/module/lib.sh
. "$ROOT/tests/guest/module/lib.sh"

# read_events: read_records, for what ftrace's buffer holds.
read_events() {
	grep -v '^#' "$TRACEFS/trace" >"$TMP/events"
	read_records "$TMP/events"
}
