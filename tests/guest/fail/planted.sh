# SPDX-License-Identifier: GPL-2.0
# description: fail finds exactly the planted bug of each kind, once each, and stops after the crash
# needs: own-boot
# kernel-args: printk.console_no_auto_verbose=1
# timeout: 400

load
allow_warnings
try 3 leak,left,lock,warning,hang,second -f json --timeout "$([[ $KERNEL == debug || $KERNEL == arm64* ]] && echo 40 || echo 8)" --journal journal
assert_eq "$(kinds)" 'hang leak leak left lock warning' "the findings in $(<out)"

found() { assert_jq "any(.[].findings | arrays[]; .kind == \"$1\" and (.text | test(\"$2\")))" out; }
found leak "^256 bytes .* from ksfault_init \\\\(ksfault.c:$(line_of buffer)\\\\)$"
found leak '^24 bytes .* from ksfault_fall_back'
found left 'kthread_create_on_node set up in ksfault_init'
found lock "^write.* holding the mutex that ksfault_write \\\\(ksfault.c:$(line_of lock)\\\\)"
found warning '^ksfault: planted: WARNING'
found hang 'sleeps in .*ksfault_hand_over'
assert_jq "any(.type == \"trial\" and .findings[0].kind == \"leak\" and .stack[1].line == $(line_of name))" out
assert_jq 'any(.type == "fail_total" and .untried == 0 and .unsure == 0)' out
assert_eq "$(grep -cP '^try.*\t1\t\S+ < ksfault_' journal)" 12 "the module's own calls in the journal"

# An id holds for another load, and for another run of the tool.
id=$(jq -r 'select(.findings[0]?.kind? == "lock").id' out)
try 3 lock --only "${id:0:5}"
assert_grep "^lock: .*, when _(_arch_)?copy_from_user failed in ksfault_write \(ksfault.c:$(line_of copy)\)$" out
assert_grep '^1 place can fail' out

try 3 crash
assert_grep '^crash: (BUG:|Unable to handle) kernel NULL pointer|^crash: .*(general protection|KASAN: null-ptr)' out
assert_grep '^note: after trial [0-9a-f]+ the kernel no longer behaves as before' out
assert_eq "$(grep -cE '^(leak|left|lock|warning|hang|crash):' out)" 1 'the findings'
dmesg -C
