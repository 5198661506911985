# SPDX-License-Identifier: GPL-2.0
# description: the 1,500 branches of a big function are armed while its load waits, hit in order and removed
# arch: x86_64
# needs: slow
# kernels: 6.12
# timeout: 600

# shellcheck source=tests/guest/shared/lib-branch.sh
. "$ROOT/tests/guest/shared/lib-branch.sh"

load
load_branches
offset=$((16#${at[big]} - 16#$(kernel_symbol ksbranch_big)))
rmmod ksbranch
cat >choose <<END
first=\$((0x\$(grep -m1 -w ksbranch_big /proc/kallsyms | cut -d' ' -f1) + $offset))
for ((at = first; at < first + 750 * 9; at += 9)); do
	printf 'branch %x r5/4\nbranch %x\n' \$at \$((at + 3))
done
END
now='!date +%s%3N >>clock'

# In an emulated guest the arming takes longer than hold_ms.
ksclient 'set tree_kb=1024 hold_ms=10000' 'add ksbranch:ksbranch_root scope=root' start @read \
	"!insmod $FIXTURES/ksbranch.ko && touch loaded &" @poll @read '!bash choose >commands' \
	"$now" @send=commands "$now" '!test ! -e loaded' 'resume ksbranch' \
	'!until test -e loaded; do sleep 0.1; done' "$(run 2)" "$now" 'del *' "$now" \
	"!! grep ksbranch $KPROBES" >out

assert_eq "$(sed -n 's/^branch .*from=\([^ ]*\) .*/\1/p' out)" "$(cut -d' ' -f2 commands)"
mapfile -t ms <clock
figure "arming took $((ms[1] - ms[0])) ms, and removal $((ms[3] - ms[2])) ms"
