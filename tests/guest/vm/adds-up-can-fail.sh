# SPDX-License-Identifier: GPL-2.0
# description: assert_adds_up notices a count that is dropped or doubled

# shellcheck source=tests/guest/module/lib.sh
. "$ROOT/tests/guest/module/lib.sh"

start 'probes=ksfix_leaf,ksfix:ksfix_bl?ck' errors=all
fix leaf value=-1 count=3
fix leaf count=2
block value=-1
block value=-1
assert_adds_up 0

# noticed OLD NEW...: each edit leaves counters that agree with each other, but not with the truth.
noticed() {
	cp stats wrong
	while (($#)); do
		assert_grep " $1" wrong
		sed -i "s/ $1/ $2/" wrong
		shift 2
	done
	assert_ne "$(miscounted wrong inflight 0)" '' "the report on $(<wrong)"
}
noticed 'recorded=3 filtered=2 dropped=0 unreturned=0' 'recorded=2 filtered=2 dropped=0 unreturned=1'
noticed 'calls=5 recorded=3 filtered=2 dropped=0 unreturned=0' \
	'calls=6 recorded=3 filtered=2 dropped=0 unreturned=1'
noticed 'calls=2 recorded=0' 'calls=2 recorded=1' unreturned=2 unreturned=1
noticed calls=2 calls=1 unreturned=2 unreturned=1
noticed recorded=3 recorded=6
release
