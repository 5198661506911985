# SPDX-License-Identifier: GPL-2.0
# description: report prints what trace did, filters included, with no root and no module

load_both
probes=(ksfix_args ksfix_enum ksfix_leaf --args)
start record.out record "${probes[@]}" -o calls.ks
readers=($!)
start text trace "${probes[@]}"
readers+=($!)
start json trace "${probes[@]}" --errno ENOENT -f json
readers+=($!)
"${DRIVE[@]}" 'args value=-2' 'types value=1' 'series value=-3 count=4' 'chain value=-2 in=worker'
kill -TERM "${readers[@]}"
wait "${readers[@]}"
unload
rmmod ksfix

# Each reader has probes of its own, and so its own times.
untimed() { sed -E 's/ [0-9]+\.[0-9]+:| \([0-9.]+ us\)|"(time|duration)_ns":[0-9]+//g' "$1"; }
report() { setpriv --reuid 65534 --regid 65534 --clear-groups ./kretstack report "$@"; }

cp "$TOOL" kretstack
report - <calls.ks >again 2>again.err
assert_grep '"three".*=KSFIX_BLUE' again
assert_grep '= KSFIX_GREEN' again
assert_eq "$(untimed again)" "$(untimed text)"
assert_eq "$(tail -n 1 again.err)" "$(tail -n 1 text.err)"

report - --errno ENOENT -f json <calls.ks >again
assert_grep '"function":"ksfix_leaf","calls":5,"recorded":2,"filtered":3,' again
assert_eq "$(untimed again)" "$(untimed json)"
