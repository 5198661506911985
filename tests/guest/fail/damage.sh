# SPDX-License-Identifier: GPL-2.0
# description: fail finds a notifier that outlives its module and a double free, and refuses under lockdown
# needs: slow own-boot fast
# timeout: 200

load
allow_warnings
try 0 none -f json
twice=$(jq -rs 'map(select(.stack[1]?.function == "ksfault_check" and .type == "trial"))[1].id' out)
misc=$(jq -rs 'map(select(.direct == false and .status != 0))[0].id' out)

try 3 twice --only "$twice"
assert_grep '^warning: a double free, by vfree in ksfault_check' out

# Nothing may now make a network device.
try 3 notifier --only "$misc"
assert_grep '^left: what register_netdevice_notifier set up in ksfault_init .* outlives the module, when .* under misc_register' out

exec 3<>/dev/kretstack
echo integrity >/sys/kernel/security/lockdown
try 125 none
assert_grep lockdown err
assert_not bash -c 'echo "fault -12:1" >&3' 2>/dev/null
dmesg -C
