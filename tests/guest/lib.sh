# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Helpers that every guest test has. docs/testing.md lists them, and the variables.

. "$ROOT/tests/harness/lib-assert.sh"

KS=/sys/kernel/debug/kretstack
TRACEFS=/sys/kernel/tracing

is_x86() { [[ $HOSTTYPE == x86_64 ]]; }

# Where the fixture can make its calls. QEMU's arm64 machine has no NMIs.
FIX_CONTEXTS=(task worker softirq hardirq)
! is_x86 || FIX_CONTEXTS+=(nmi)

# What the wrapper of each system call begins with.
is_x86 && SYS=__x64_sys || SYS=__arm64_sys
# The debug kernel's checkers call these in every allocation, with more stacks than a table holds.
UNWINDER=('unwind_*' '*orc_find*' stack_access_ok get_reg '*_text_address' 'stack_trace_*')

load() { insmod "$MODULE" "$@"; }
unload() { rmmod kretstack; }

# load_fixture NAME [PARAMETER...]
load_fixture() { insmod "$FIXTURES/$1.ko" "${@:2}"; }

# Let `modprobe kretstack` load the module under test.
offer_module() {
	mkdir -p /run/modprobe.d
	echo "install kretstack insmod '$MODULE' \$CMDLINE_OPTS" >/run/modprobe.d/kretstack.conf
}

# In the newest kernel, kernel.ftrace_enabled can no longer be set to 0.
has_ftrace_switch() { [[ $KERNEL != *newest ]]; }

# control LINE...: write each command to the default channel.
control() { printf '%s\n' "$@" >"$KS/control"; }

# stat_of SPEC KEY: print a value from the stats file. SPEC may be "channel".
stat_of() {
	local stats rest=$'( [^\n]*)' pattern=" $2=([^ ]*)"

	stats=$'\n'$(<"$KS/stats")
	# Cutting a prefix off would take bash a time that grows with the square of the text.
	[[ $stats =~ $'\n'"$1"$rest ]] || fail "no $1 in stats:$stats"
	[[ ${BASH_REMATCH[1]} =~ $pattern ]] || fail "no $2 in the stats of $1"
	echo "${BASH_REMATCH[1]}"
}

# assert_stats SPEC KEY=VALUE...
assert_stats() {
	local pair

	for pair in "${@:2}"; do
		assert_eq "$(stat_of "$1" "${pair%%=*}")" "${pair#*=}" "${pair%%=*} of $1"
	done
}
