# SPDX-License-Identifier: GPL-2.0
# description: totals that outgrow the tool's budget are counted as dropped, and known ones go on
# needs: slow
# shellcheck disable=SC2016

# Each name is a path of its own. "first" is known before memory runs short, and comes again after.
cat >opens <<'SCRIPT'
exec 2>/dev/null
: <first
for i in {1..3000}; do : <"missing-$i"; done
: <first
exit 0
SCRIPT

# accounts_for_all FILE
accounts_for_all() {
	assert_jq 'map(select(.type == "stats"))[0] as $stats | $stats.dropped_memory > 0 and
		$stats.dropped == $stats.dropped_memory and ($stats.remedy | test("--memory")) and
		$stats.recorded + $stats.dropped + $stats.filtered == $stats.calls and
		$stats.recorded + $stats.dropped >= 3002 and
		(map(select(.type == "count")) | (group_by(.time_ns)[-1] | map(.count) | add) ==
		 $stats.recorded)' "$1"
	said 'dropped: the tool had used up its budget of memory; raise --memory'
	never_said ', 0 lost'
	never_said 'was full'
}

load
COUNT=(count do_sys_openat2 --errno ENOENT --by filename -f json)
tool 0 "${COUNT[@]}" --memory 1M --user-stack -- bash opens
accounts_for_all out
assert_jq 'map(select(.by[0].value == "first").count) | add == 2' out

# The kernel's totals come anew at each interval, and a drop must count once.
tool 0 "${COUNT[@]}" --memory 1M --interval 300ms -- bash -c 'bash opens; sleep 1'
accounts_for_all out

tool 0 "${COUNT[@]}" --user-stack -- bash opens
said ', 0 lost'
