# SPDX-License-Identifier: GPL-2.0
# description: the 1,500 branches of a big function are armed, hit in order and removed
# arch: x86_64
# needs: slow
# kernels: 6.12
# timeout: 600

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
for ((i = 0; i < 750; i++)); do
	printf 'branch %x r5/4\nbranch %x\n' $((16#${at[big]} + 9 * i)) $((16#${at[big]} + 9 * i + 3))
done >commands
now='!date +%s%3N >>clock'
ksclient "$now" @send=commands "$now" "${TREES[@]}" "$(run 2)" "$now" 'del *' "$now" >out

assert_eq "$(sed -n 's/^branch .*from=\([^ ]*\) .*/\1/p' out)" "$(cut -d' ' -f2 commands)"
assert_no_grep ksbranch "$KPROBES"
mapfile -t ms <clock
figure "arming took $((ms[1] - ms[0])) ms, and removal $((ms[3] - ms[2])) ms"
