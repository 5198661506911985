# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What it costs to ask why, with every function armed.

section_why() {
	local begin end

	heading 'Every function, from launch to exit' 'time, ms'
	# The first run reads the programs from the host.
	kretstack why -- true &>err || fail "why failed: $(<err)"
	now_us begin
	kretstack why -- true &>err
	now_us end
	row 'kretstack why -- true' "$(quotient $((end - begin)) 1000)"
	target 'seconds' $((end - begin)) 1000000 '<=' 500
}
