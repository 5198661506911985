# SPDX-License-Identifier: GPL-2.0
# description: where tests arguments as they were at entry, and the return value
# shellcheck disable=SC2016

# keeps CONDITION ID...: of six calls, with either attachment.
keeps() {
	local attach ids line

	for attach in auto kretprobe; do
		control 'del *' clear "member %set ksmember_visit args=void,int where=\"$1\"" \
			"add %set ret=int attach=$attach"
		visit 6
		ids=()
		while read -r line; do
			[[ ! $line =~ visit\(_,\ ([0-9]) ]] || ids+=("${BASH_REMATCH[1]}")
		done <<<"$(<"$KS/trace")"
		assert_eq "${ids[*]}" "${*:2}" "the calls with $1"
		assert_stats %set calls=6 recorded=$(($# - 1)) filtered=$((7 - $#))
	done
}

load_fixture ksmember
load
name='+0(+8($arg1)):str'
keeps '$arg2:s32 >= 4 || !$arg2:s32' 0 4 5
keeps '(+0($arg1):s32 & 6) == 2' 2 3
keeps "$name ~ '/etc/*' && \$retval < 0" 3 5
keeps "!($name == '/etc/t;w\\x22o' || \$retval == -2)" 0 4
keeps '$retval < +0($arg1):s32' 1 3 5
keeps '+0(+0($arg1)):u8 != 1'
keeps "\$pid == $BASHPID && \$comm == '$(</proc/$BASHPID/comm)' && \$arg2:s32 == 1" 1

# A call that its arguments rule out is never unwound.
control 'del *' 'set unwinder=verify' 'add ksmember_visit where="$arg2:s32 > 9 && $retval"'
visit 6
assert_stats channel steps_fast=0 steps_kernel=0
