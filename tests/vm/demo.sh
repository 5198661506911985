# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What `make demo` runs in a guest.

# show COMMAND: print it as if typed, and run it.
show() {
	printf '\n# %s\n' "$1"
	eval "$1" 2>&1
}

cd "${MODULE%/*}" || exit
echo "In a QEMU guest, on Linux $(uname -r). Why does this command fail?"
show 'insmod kretstack.ko' || exit
show 'kretstack why -- mount -t tmpfs -o huge=bogus none /mnt'
# That is the status of mount; the tool's own failures are 125 and up.
(($? == 32)) || exit 1

printf '\nDo the error paths of this driver work?\n'
cp "$FIXTURES/ksfault.ko" "$TMP"
show "kretstack fail --module ksfault --may-crash --trials 4 -- sh -c 'insmod $TMP/ksfault.ko bugs=leak; rmmod ksfault'"
(($? == 3)) || exit 1

printf '\nWith insmod and cat alone:\n'
show 'rmmod kretstack' || exit
show 'insmod kretstack.ko probes=__x64_sys_openat errors=ENOENT comm=cat' || exit
show 'cat /no/such/file'
show 'head /sys/kernel/debug/kretstack/trace' || exit
show 'head /sys/kernel/debug/kretstack/stats'
