# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What `make demo` runs in a guest.

# show COMMAND: print it as if typed, and run it.
show() {
	printf '\n# %s\n' "$1"
	eval "$1" 2>&1
}

cd "${MODULE%/*}" || exit
echo "In a QEMU guest, on Linux $(uname -r). First with insmod and cat alone:"
show 'insmod kretstack.ko probes=do_filp_open errors=ENOENT comm=cat' || exit
show 'cat /no/such/file'
show 'head /sys/kernel/debug/kretstack/trace' || exit
show 'head /sys/kernel/debug/kretstack/stats'
show 'rmmod kretstack && insmod kretstack.ko' || exit
printf '\nThen with the reader:\n'
show 'kretstack trace do_filp_open --errors --args -- cat /no/such/file'
# That is the status of cat; the reader's own failures are 125 and up.
(($? == 1))
